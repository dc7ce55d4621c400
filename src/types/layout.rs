//! The fields of a type, and what follows from them: size, bits types and singletons.

use super::cache::Layout;
use super::{Module, Shape, Sym, Ty, Type, TypeName, Types, Val, Value};

const POINTER: Layout = Layout { size: 8, alignment: 8, has_pointers: true };
const LARGEST_ALIGNMENT: u64 = 16;

impl Types {
    /// Julia's `datatype_fieldtypes` of a `DataType`: may have free variables, and a tuple's may
    /// end in `Vararg`. Empty for a `NamedTuple` whose fields are not known.
    pub fn field_types(&self, ty: Ty) -> &[Ty] {
        match self.as_data(ty) {
            None => &[],
            Some((TypeName::TUPLE, params)) => params,
            Some((TypeName::NAMED_TUPLE, &[_, elements])) => match self.tuple_parts(elements) {
                Some(parts) if parts.leading.len() == self.field_names(ty).len() => parts.leading,
                _ => &[],
            },
            Some((name, params)) => self.derived(ty).details().field_types.get_or_init(|| {
                let fields = self.definition(name).fields.iter();
                fields.map(|field| self.instantiate(field.ty, name, params)).collect()
            }),
        }
    }

    /// The field names of a `DataType`, named tuples included; empty for a tuple.
    pub fn field_names(&self, ty: Ty) -> &[Sym] {
        self.derived(ty).details().field_names.get_or_init(|| match self.as_data(ty) {
            None | Some((TypeName::TUPLE, _)) => Box::default(),
            Some((TypeName::NAMED_TUPLE, &[names, _])) => {
                self.symbols_of(names).unwrap_or_default()
            }
            Some((name, _)) => {
                self.definition(name).fields.iter().map(|field| field.name).collect()
            }
        })
    }

    /// The contents of a parameter that is a tuple of symbols.
    pub(super) fn symbols_of(&self, param: Ty) -> Option<Box<[Sym]>> {
        match self.value(self.param_value(param)) {
            Value::Struct { ty, fields } if self.tuple_parts(*ty).is_some() => {
                fields.iter().map(|&field| self.as_symbol(field)).collect()
            }
            _ => None,
        }
    }

    /// The number of fields of a `DataType`, when it is definite.
    pub fn field_count(&self, ty: Ty) -> Option<usize> {
        match self.as_data(ty)? {
            (TypeName::TUPLE, params) => {
                self.split_params(params).repeated.is_none().then_some(params.len())
            }
            (TypeName::NAMED_TUPLE, &[names, elements]) => match self.symbols_of(names) {
                Some(names) => Some(names.len()),
                None => self.field_count(elements),
            },
            (name, _) => {
                let definition = self.definition(name);
                (definition.shape != Shape::Abstract).then_some(definition.fields.len())
            }
        }
    }

    pub(super) fn shape(&self, ty: Ty) -> Shape {
        match self.as_data(ty) {
            None | Some((TypeName::ANY | TypeName::TYPE, _)) => Shape::Abstract,
            Some((TypeName::TUPLE, _)) => Shape::Immutable,
            Some((name, _)) => self.definition(name).shape,
        }
    }

    /// Whether the declared fields of a struct lead back to it, so that it is always boxed.
    fn is_recursive(&self, name: TypeName) -> bool {
        fn holds(types: &Types, ty: Ty, name: TypeName) -> bool {
            match types.get(types.unwrap(ty)) {
                Type::Data { name: inner, .. } if *inner == name => true,
                Type::Data { name: inner, params } => {
                    let is_inline = types.shape(types.unwrap(ty)) == Shape::Immutable;
                    let stores = |index: usize| {
                        matches!(*inner, TypeName::TUPLE | TypeName::NAMED_TUPLE) || {
                            let definition = types.definition(*inner);
                            let var = definition.params.get(index).copied();
                            let mut fields = definition.fields.iter();
                            var.is_some_and(|var| fields.any(|field| types.mentions(field.ty, var)))
                        }
                    };
                    is_inline
                        && (0..params.len()).any(|i| holds(types, params[i], name) && stores(i))
                }
                Type::Union(members) => members.iter().any(|&member| holds(types, member, name)),
                _ => false,
            }
        }
        name != TypeName::TUPLE
            && self.definition(name).fields.iter().any(|field| holds(self, field.ty, name))
    }

    /// Whether a value of the type can be stored in place of a pointer to it.
    fn may_be_inline(&self, ty: Ty) -> bool {
        self.is_concrete(ty)
            && !matches!(ty, Ty::UNION | Ty::UNION_ALL)
            && self.shape(ty) != Shape::Mutable
            && self.as_data(ty).is_some_and(|(name, params)| {
                let is_vague = name == TypeName::NAMED_TUPLE
                    && params.get(1).and_then(|&elements| self.field_count(elements)).is_none();
                !is_vague && !self.is_recursive(name)
            })
    }

    /// Whether compiled code and containers keep a value of the type without a box.
    pub fn is_stored_inline(&self, ty: Ty) -> bool {
        self.is_bits(ty)
            || (self.may_be_inline(ty) && !self.may_be_incomplete(ty) && !self.is_kind(ty))
    }

    /// Julia's `isbitstype`.
    pub fn is_bits(&self, ty: Ty) -> bool {
        *self.derived(ty).bits.get_or_init(|| {
            self.may_be_inline(ty) && self.field_types(ty).iter().all(|&field| self.is_bits(field))
        })
    }

    /// The only instance of a singleton type.
    pub fn singleton(&self, ty: Ty) -> Option<Val> {
        *self.derived(ty).details().singleton.get_or_init(|| self.only_instance(ty))
    }

    fn only_instance(&self, ty: Ty) -> Option<Val> {
        if ty == Ty::TYPEOF_BOTTOM {
            return Some(self.param_value(Ty::BOTTOM));
        }
        if self.shape(ty) != Shape::Immutable || !self.may_be_inline(ty) {
            return None;
        }
        let fields = self.field_types(ty).iter().map(|&field| self.singleton(field));
        Some(self.intern_value(Value::Struct { ty, fields: fields.collect::<Option<_>>()? }))
    }

    /// Julia's `Core.sizeof` for the instances of a concrete type of fixed size.
    pub fn size_of(&self, ty: Ty) -> Option<u64> {
        match self.shape(ty) {
            Shape::Primitive { bytes } => Some(bytes.into()),
            _ => self.layout(ty).map(|layout| layout.size),
        }
    }

    /// Before `Memory`, an `Array` had no fields, and its size was that of its elements.
    pub fn arrays_hold_their_data(&self) -> bool {
        self.definition(TypeName::ARRAY).fields.is_empty()
    }

    fn layout(&self, ty: Ty) -> Option<Layout> {
        *self.derived(ty).details().layout.get_or_init(|| {
            let name = self.as_data(ty)?.0;
            let varies = matches!(ty, Ty::STRING | Ty::SYMBOL | Ty::SIMPLE_VECTOR | Ty::MODULE);
            let holds_data = name == TypeName::GENERIC_MEMORY
                || (name == TypeName::ARRAY && self.arrays_hold_their_data());
            if varies || holds_data || !self.is_concrete(ty) {
                return None;
            }
            if let Shape::Primitive { bytes } = self.shape(ty) {
                let alignment = u64::from(bytes).next_power_of_two().min(LARGEST_ALIGNMENT);
                let size = u64::from(bytes).next_multiple_of(alignment);
                return Some(Layout { size, alignment, has_pointers: false });
            }
            // Atomic fields are padded and may add a lock, by rules that depend on the processor.
            if name != TypeName::TUPLE && self.definition(name).fields.iter().any(|f| f.is_atomic) {
                return None;
            }
            let mut whole = Layout { size: 0, alignment: 1, has_pointers: false };
            for &field in self.field_types(ty) {
                let field = self.field_layout(field)?;
                whole.size =
                    whole.size.next_multiple_of(field.alignment).checked_add(field.size)?;
                whole.alignment = whole.alignment.max(field.alignment);
                whole.has_pointers |= field.has_pointers;
            }
            Some(Layout { size: whole.size.next_multiple_of(whole.alignment), ..whole })
        })
    }

    /// A union of bits types is stored as its largest member and a byte that says which it is.
    fn field_layout(&self, ty: Ty) -> Option<Layout> {
        let members = self.members(&ty);
        if members.is_empty() || !members.iter().all(|&member| self.may_be_inline(member)) {
            return Some(POINTER);
        }
        let is_union = members.len() > 1;
        let mut stored = Layout { size: 0, alignment: 1, has_pointers: false };
        for &member in members {
            let layout = self.layout(member)?;
            if layout.has_pointers && (is_union || self.may_be_incomplete(member)) {
                return Some(POINTER);
            } else if layout.has_pointers && self.may_be_boxed(member) {
                return None;
            }
            stored.size = stored.size.max(layout.size);
            stored.alignment = stored.alignment.max(layout.alignment);
            stored.has_pointers |= layout.has_pointers;
        }
        Some(Layout { size: stored.size + u64::from(is_union), ..stored })
    }

    /// Whether Julia may box a struct that has pointers, for a reason that its definition does not
    /// show: the runtime defines it, or it holds itself inside something mutable.
    fn may_be_boxed(&self, ty: Ty) -> bool {
        self.as_data(ty).is_some_and(|(name, params)| {
            (params.is_empty() && self.name_parts(name).module == Module::CORE)
                || self.definition(name).fields.iter().any(|field| self.refers_to(field.ty, name))
        })
    }

    fn refers_to(&self, ty: Ty, name: TypeName) -> bool {
        match self.get(self.unwrap(ty)) {
            Type::Data { name: own, .. } if *own == name => true,
            Type::Data { params: parts, .. } | Type::Union(parts) => {
                parts.iter().any(|&part| self.refers_to(part, name))
            }
            _ => false,
        }
    }

    fn may_be_incomplete(&self, ty: Ty) -> bool {
        self.as_data(ty).is_some_and(|(name, _)| {
            let definition = self.definition(name);
            definition.initialized < definition.fields.len()
        })
    }
}
