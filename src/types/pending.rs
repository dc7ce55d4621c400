//! The agreed signatures of what is still to be written.
#![allow(unused_variables)]

use super::*;

impl Types {
    /// `Union{members...}`, simplified and ordered as Julia does.
    pub fn union(&self, members: impl IntoIterator<Item = Ty>) -> Ty {
        todo!()
    }
    /// `Tuple{params...}`: a `Vararg` of known length is expanded, a `Union{}` element gives `Union{}`.
    pub fn tuple(&self, params: &[Ty]) -> Ty {
        todo!()
    }
    /// `body where var`, simplified as Julia's `UnionAll` constructor does.
    pub fn where_all(&self, var: Ty, body: Ty) -> Ty {
        todo!()
    }
    /// `ty` under the outer `where`s of `from` that it uses. Sees through a `Vararg`.
    pub fn rewrap(&self, ty: Ty, from: Ty) -> Ty {
        todo!()
    }
    /// A variable like `var` that is free in none of `avoid` and bound in none of them.
    pub fn fresh_var(&self, var: Ty, avoid: &[Ty]) -> Ty {
        todo!()
    }
    /// Replaces free variables, avoiding capture, and normalizes.
    pub fn substitute(&self, ty: Ty, bindings: &[(Ty, Ty)]) -> Ty {
        todo!()
    }
    /// Julia's `head{params...}` for a `where` type or `Tuple`; `None` where Julia throws.
    pub fn apply(&self, head: Ty, params: &[Ty]) -> Option<Ty> {
        todo!()
    }
    /// The type with every parameter free: Julia's `name.wrapper`.
    pub fn wrapper(&self, name: TypeName) -> Ty {
        todo!()
    }
    /// The declared supertype of a `DataType`.
    pub fn supertype(&self, ty: Ty) -> Ty {
        todo!()
    }
    /// Julia's `datatype_fieldtypes` of a `DataType`: may have free variables, and a tuple's may
    /// end in `Vararg`. Empty for a `NamedTuple` whose fields are not known.
    pub fn field_types(&self, ty: Ty) -> &[Ty] {
        todo!()
    }
    /// The field names of a `DataType`, named tuples included; empty for a tuple.
    pub fn field_names(&self, ty: Ty) -> &[Sym] {
        todo!()
    }
    /// The number of fields of a `DataType`, when it is definite.
    pub fn field_count(&self, ty: Ty) -> Option<usize> {
        todo!()
    }
    pub fn has_free_vars(&self, ty: Ty) -> bool {
        todo!()
    }
    /// Whether `var` is free in `ty`.
    pub fn mentions(&self, ty: Ty, var: Ty) -> bool {
        todo!()
    }
    /// Julia's `isconcretetype`.
    pub fn is_concrete(&self, ty: Ty) -> bool {
        todo!()
    }
    /// Julia's `isdispatchtuple`.
    pub fn is_dispatch_tuple(&self, ty: Ty) -> bool {
        todo!()
    }
    /// `DataType`, `UnionAll`, `Union` or `TypeofBottom`.
    pub fn is_kind(&self, ty: Ty) -> bool {
        todo!()
    }
    /// Julia's `isbitstype`.
    pub fn is_bits(&self, ty: Ty) -> bool {
        todo!()
    }
    /// Julia's `Base.ismutationfree`, on any type.
    pub fn is_mutation_free(&self, ty: Ty) -> bool {
        todo!()
    }
    /// Julia's `Base.isidentityfree`, on any type.
    pub fn is_identity_free(&self, ty: Ty) -> bool {
        todo!()
    }
    /// Julia's `Core.sizeof` for the instances of a concrete type of fixed size.
    pub fn size_of(&self, ty: Ty) -> Option<u64> {
        todo!()
    }
    /// The only instance of a singleton type.
    pub fn singleton(&self, ty: Ty) -> Option<Val> {
        todo!()
    }
    /// Julia's `typeof`: a kind for a type.
    pub fn type_of(&self, val: Val) -> Ty {
        todo!()
    }
    /// Julia's `Core.Typeof`: `Type{T}` for a type without free variables.
    pub fn dispatch_type_of(&self, val: Val) -> Ty {
        todo!()
    }
    pub fn isa(&self, val: Val, ty: Ty) -> bool {
        todo!()
    }
    /// Julia's `===`.
    pub fn identical(&self, a: Val, b: Val) -> bool {
        todo!()
    }
    pub fn subtype(&self, a: Ty, b: Ty) -> bool {
        todo!()
    }
    /// Julia's `==` on types.
    pub fn equal(&self, a: Ty, b: Ty) -> bool {
        todo!()
    }
    /// Contains the true intersection, and is Julia's `typeintersect` wherever we can manage.
    pub fn intersect(&self, a: Ty, b: Ty) -> Ty {
        todo!()
    }
    /// The intersection, and a value for each outer `where` of `signature`, outermost first. One
    /// that is not determined is a `Type::Var` with the bounds that are known.
    pub fn intersect_with_params(&self, call: Ty, signature: Ty) -> (Ty, Vec<Ty>) {
        todo!()
    }
    /// Julia's `typejoin`.
    pub fn join(&self, a: Ty, b: Ty) -> Ty {
        todo!()
    }
    /// As the REPL prints it: `Vector{Float64}`.
    pub fn show(&self, ty: Ty) -> String {
        todo!()
    }
    /// So that Julia can evaluate it in `Main`: `Core.Array{Core.Float64, 1}`.
    pub fn show_qualified(&self, ty: Ty) -> String {
        todo!()
    }
    /// As `repr` would, on one line, with no addresses or handle numbers.
    pub fn show_value(&self, val: Val) -> String {
        todo!()
    }
}
