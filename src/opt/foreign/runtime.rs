//! The C library, utf8proc and Julia's runtime. `errno` is not counted as memory: only unknown
//! code can read it, and Julia itself changes it at any time.

use super::signature::Runtime::{self, Allocates, MayAllocate, Silent};
use super::signature::Signature;
use super::signature::Yield::{self, Address, Blank, Found, New, Overlay, Plain};

/// Names, a letter for each argument, the result, and the use of the heap.
const DESCRIBED: &[(&str, &str, Yield, Runtime)] = &[
    ("memcpy memmove", "wr-", Address(0), Silent),
    ("memset", "w--", Address(0), Silent),
    ("memcmp strncmp", "rr-", Plain, Silent),
    ("strcmp", "rr", Plain, Silent),
    ("memchr memrchr", "r--", Address(0), Silent),
    ("strlen", "r", Plain, Silent),
    ("frexp frexpf modf modff lgamma_r lgammaf_r", "-w", Plain, Silent),
    (
        "utf8proc_category utf8proc_charwidth utf8proc_toupper utf8proc_tolower utf8proc_totitle \
         utf8proc_isupper utf8proc_islower",
        "-",
        Plain,
        Silent,
    ),
    ("utf8proc_grapheme_break", "--", Plain, Silent),
    ("utf8proc_grapheme_break_stateful", "--w", Plain, Silent),
    ("memhash", "r-", Plain, Silent),
    ("memhash_seed jl_try_substrtod jl_try_substrtof", "r--", Plain, Silent),
    ("u8_isvalid", "r-", Plain, Silent),
    ("jl_value_ptr jl_string_ptr jl_symbol_name", "-", Address(0), Silent),
    ("jl_array_ptr jl_array_typetagdata", "l", Address(0), Silent),
    ("jl_rethrow", "", Plain, Silent),
    ("jl_object_id", "i", Plain, Silent),
    ("jl_eqtable_get", "ri-", Found, Silent),
    ("jl_eqtable_nextind jl_array_isassigned", "r-", Plain, Silent),
    ("jl_genericmemory_owner", "-", Found, Silent),
    ("jl_genericmemory_copyto jl_array_ptr_copy", "f-r--", Plain, Silent),
    ("jl_arrayunset", "w-", Plain, Silent),
    ("jl_array_del_end jl_array_del_beg", "s-", Plain, Silent),
    ("jl_array_del_at", "s--", Plain, Silent),
    ("jl_array_grow_end jl_array_grow_beg jl_array_sizehint", "s-", Plain, MayAllocate),
    ("jl_array_grow_at", "s--", Plain, MayAllocate),
    ("jl_alloc_string", "-", Blank, Allocates),
    ("jl_pchar_to_string", "r-", Plain, Allocates),
    ("jl_cstr_to_string", "r", Plain, Allocates),
    ("jl_symbol_n", "r-", Plain, MayAllocate),
    // These two may take the bytes away from their argument.
    ("jl_array_to_string", "s", Plain, Allocates),
    ("jl_genericmemory_to_string", "s-", Plain, MayAllocate),
    ("jl_string_to_array jl_string_to_genericmemory", "-", Overlay(0), Allocates),
    ("jl_alloc_genericmemory jl_alloc_array_1d jl_new_array", "--", New, Allocates),
    ("jl_alloc_array_2d", "---", New, Allocates),
    ("jl_alloc_array_3d", "----", New, Allocates),
    ("jl_array_copy jl_genericmemory_copy", "r", Yield::Copy, Allocates),
    ("jl_genericmemory_copy_slice", "r--", Yield::Copy, Allocates),
    ("jl_reshape_array", "-l-", Overlay(1), Allocates),
];

/// Functions of numbers alone. Each has a twin for `Float32`, whose name ends in `f`.
const MATHEMATICS: &str = "ldexp fmod remainder nextafter fma pow exp exp2 expm1 log log2 log10 \
    log1p sqrt cbrt hypot sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh erf \
    erfc tgamma floor ceil round trunc rint fabs";

/// Of these, only the use of the heap is known.
const UNDESCRIBED: &[(&str, Runtime)] = &[
    (
        "lgamma lgammaf jl_object_id_ jl_type_hash jl_egal jl_get_current_task jl_get_ptls_states \
         jl_hrtime jl_clock_now jl_eqtable_pop jl_idset_peek_bp jl_stored_inline jl_gc_safepoint \
         jl_cpu_pause jl_cpu_suspend jl_cpu_wake jl_gc_enable_finalizers_internal \
         jl_gc_disable_finalizers_internal jl_get_world_counter jl_get_tls_world_age \
         jl_get_task_tid jl_threadid jl_in_threaded_region jl_rand_ptls jl_get_fieldtypes jl_errno \
         jl_set_errno jl_gc_add_ptr_finalizer jl_gc_add_finalizer_th jl_is_const jl_subtype \
         jl_types_equal",
        Silent,
    ),
    (
        "jl_alloc_genericmemory_unchecked jl_genericmemory_slice jl_ptr_to_genericmemory \
         jl_ptr_to_array jl_ptr_to_array_1d jl_new_task jl_new_struct_uninit jl_new_structv \
         jl_new_structt jl_gc_new_weakref_th",
        Allocates,
    ),
    (
        "jl_eqtable_put jl_idtable_rehash jl_idset_put_key jl_idset_put_idx \
         jl_get_nth_field_checked",
        MayAllocate,
    ),
];

pub fn functions() -> impl Iterator<Item = (String, (Runtime, Option<Signature>))> {
    let each = |names: &'static str, known| {
        names.split_ascii_whitespace().map(move |name| (name.to_owned(), known))
    };
    let described = DESCRIBED.iter().flat_map(move |&(names, letters, yields, runtime)| {
        each(names, (runtime, Some(Signature { letters, yields })))
    });
    let mathematics = each(MATHEMATICS, (Silent, Some(Signature { letters: "", yields: Plain })))
        .flat_map(|(name, known)| [(format!("{name}f"), known), (name, known)]);
    let undescribed =
        UNDESCRIBED.iter().flat_map(move |&(names, runtime)| each(names, (runtime, None)));
    described.chain(mathematics).chain(undescribed)
}
