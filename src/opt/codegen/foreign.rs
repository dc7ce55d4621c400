//! What the C functions that Julia code calls most do to Julia's heap.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Runtime {
    /// It takes nothing from the heap.
    Silent,
    /// It makes a new object each time.
    Allocates,
    /// It may need memory, as when something grows.
    MayAllocate,
}

/// These get no Julia object that they could change, and no function to call back.
const C_LIBRARY: &str = "memcpy memmove memset memcmp memchr memrchr strlen strcmp strncmp \
    frexp ldexp modf fmod remainder nextafter fma pow exp exp2 expm1 log log2 log10 log1p sqrt cbrt \
    hypot sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh erf erfc lgamma \
    lgamma_r tgamma floor ceil round trunc rint fabs";

/// The runtime's functions that only read, or write in place.
const SILENT: &str = "jl_value_ptr jl_string_ptr jl_symbol_name jl_array_ptr jl_object_id \
    jl_object_id_ jl_type_hash jl_egal jl_get_current_task jl_get_ptls_states jl_hrtime jl_clock_now memhash \
    memhash_seed jl_eqtable_get jl_eqtable_pop jl_eqtable_nextind jl_idset_peek_bp \
    jl_genericmemory_copyto jl_genericmemory_owner jl_array_ptr_copy jl_arrayunset \
    jl_array_isassigned jl_array_del_end jl_array_del_beg jl_array_del_at jl_stored_inline \
    jl_array_typetagdata jl_gc_safepoint jl_cpu_pause jl_cpu_suspend jl_cpu_wake \
    jl_gc_enable_finalizers_internal jl_gc_disable_finalizers_internal jl_get_world_counter \
    jl_get_tls_world_age jl_get_task_tid jl_threadid jl_in_threaded_region jl_rand_ptls \
    jl_get_fieldtypes jl_try_substrtod jl_try_substrtof jl_errno jl_set_errno \
    jl_gc_add_ptr_finalizer jl_gc_add_finalizer_th jl_is_const jl_subtype jl_types_equal";

const ALLOCATES: &str = "jl_alloc_string jl_pchar_to_string jl_cstr_to_string jl_array_to_string \
    jl_string_to_array jl_string_to_genericmemory jl_alloc_genericmemory \
    jl_alloc_genericmemory_unchecked jl_genericmemory_copy jl_genericmemory_copy_slice \
    jl_genericmemory_slice jl_ptr_to_genericmemory jl_alloc_array_1d jl_alloc_array_2d \
    jl_alloc_array_3d jl_new_array jl_array_copy jl_reshape_array jl_ptr_to_array \
    jl_ptr_to_array_1d jl_new_task jl_new_struct_uninit jl_new_structv jl_new_structt \
    jl_gc_new_weakref_th";

const MAY_ALLOCATE: &str = "jl_genericmemory_to_string jl_array_grow_end jl_array_grow_beg \
    jl_array_grow_at jl_array_sizehint jl_eqtable_put jl_idtable_rehash jl_idset_put_key \
    jl_idset_put_idx jl_symbol_n jl_get_nth_field_checked";

/// `None` for a function that may do anything.
pub fn runtime(name: &str) -> Option<Runtime> {
    let has = |list: &str, name| list.split_ascii_whitespace().any(|it| it == name);
    let name = name.strip_prefix('i').filter(|it| it.starts_with("jl_")).unwrap_or(name);
    let is_libm =
        has(C_LIBRARY, name) || name.strip_suffix('f').is_some_and(|it| has(C_LIBRARY, it));
    // Julia's BLAS and LAPACK have this suffix, and work in buffers of their own.
    let is_blas = name.ends_with("64_");
    // GMP and MPFR take their limbs from Julia's heap, except to compare or to convert.
    let is_big = name.starts_with("__gmp") || name.starts_with("mpfr_");
    let only_reads = ["cmp", "_get_", "sizeinbase", "_fits_", "less", "greater", "equal"];
    if is_libm
        || is_blas
        || name.starts_with("utf8proc_") && !name.contains("map")
        || has(SILENT, name)
    {
        Some(Runtime::Silent)
    } else if is_big {
        let is_silent = only_reads.iter().any(|it| name.contains(it)) && !name.contains("_str");
        Some(if is_silent { Runtime::Silent } else { Runtime::MayAllocate })
    } else if has(ALLOCATES, name) {
        Some(Runtime::Allocates)
    } else {
        has(MAY_ALLOCATE, name).then_some(Runtime::MayAllocate)
    }
}
