//! The fields that statements read, and how they are declared.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use super::contexts::{Context, type_name};
use super::point::Point;
use super::source::SourceLoc;
use super::stored;
use crate::ir::Op;
use crate::lattice::Elem;
use crate::types::{Module, Sym, Ty, TypeName, Types};

/// How many getters deep a read of a field is recognised.
const GETTER_DEPTH: usize = 4;

/// A field of a concrete type or, in a generic method, of a struct whose parameters are open.
#[derive(Clone, Copy, PartialEq)]
pub struct Field {
    pub owner: Ty,
    pub index: usize,
}

/// The types that the user's code puts in each field, by the name of its struct and its index.
#[derive(Default)]
struct Stores(OnceCell<FxHashMap<(TypeName, usize), Vec<Ty>>>);

fn stores<'a>(Context { calls, .. }: Context<'a>) -> &'a FxHashMap<(TypeName, usize), Vec<Ty>> {
    calls.cache::<Stores>().0.get_or_init(|| {
        let mut all: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (point, _) in calls.users_contexts().flat_map(Context::reached) {
            for (key, ty) in stores_at(point).unwrap_or_default() {
                all.entry(key).or_default().push(ty);
            }
        }
        all
    })
}

/// The fields of the user's structs that are declared with this very type and given a value, by name.
pub fn declared_as(context: Context, ty: Ty) -> Vec<Field> {
    let types = context.types();
    let all =
        stores(context).keys().map(|&(name, index)| Field { owner: types.wrapper(name), index });
    let is_wanted = |it: &Field| context.owns_type(it.owner) && it.declared_type(types) == Some(ty);
    let mut fields = Vec::from_iter(all.filter(is_wanted));
    fields.sort_by_cached_key(|it| it.name(types));
    fields
}

/// What a statement that makes an object, or assigns to a field, puts in its fields.
fn stores_at(point: Point) -> Option<Vec<((TypeName, usize), Ty)>> {
    let types = point.types();
    match (&point.statement().op, point.operands()) {
        (Op::New(_), [_, values @ ..]) => {
            let name = type_name(types, point.result().ty())?;
            Some(values.iter().enumerate().map(|(index, it)| ((name, index), it.ty())).collect())
        }
        (Op::Call(_), &[_, object, key, value]) if point.function_name() == "setproperty!" => {
            let index = field_index(types, object.ty(), key)?;
            Some(vec![((type_name(types, object.ty())?, index), value.ty())])
        }
        _ => None,
    }
}

/// Which field of `owner` a constant name or position picks.
pub fn field_index(types: &Types, owner: Ty, key: Elem) -> Option<usize> {
    if let Some(position) = types.as_int(key.constant()?) {
        return usize::try_from(position).ok()?.checked_sub(1);
    }
    let name = types.as_symbol(key.constant()?).filter(|_| types.is_concrete(owner))?;
    types.field_names(owner).iter().position(|&field| field == name)
}

impl Field {
    /// The field whose value a statement gives, directly or through getters.
    pub fn read_at(mut point: Point) -> Option<Self> {
        let types = point.types();
        for _ in 0..GETTER_DEPTH {
            if let Some((object, key)) = point.field_access() {
                let owner = Some(object.ty()).filter(|&ty| types.is_concrete(ty))?;
                return Some(Self { owner, index: field_index(types, owner, key)? });
            }
            let [callee] = point.inferred()?.callees()[..] else { return None };
            let [exit] = point.context.enter(point.at, callee)?.returns()[..] else { return None };
            point = exit.producer(0)?;
        }
        None
    }

    pub fn symbol(self, types: &Types) -> Option<Sym> {
        types.field_names(types.unwrap(self.owner)).get(self.index).copied()
    }

    /// The field's type in the definition of its struct, which may be a parameter.
    pub fn declared_type(self, types: &Types) -> Option<Ty> {
        Some(types.definition_of(self.owner)?.fields.get(self.index)?.ty)
    }

    pub fn ty(self, types: &Types) -> Ty {
        match types.is_concrete(self.owner) {
            true => types.field_types(self.owner)[self.index],
            false => self.declared_type(types).unwrap_or(Ty::ANY),
        }
    }

    pub fn is_parameter(self, types: &Types) -> bool {
        self.declared_type(types).is_some_and(|ty| types.is_var(ty))
    }

    /// The struct's name without its module or parameters.
    pub fn owner_name(self, types: &Types) -> &str {
        type_name(types, self.owner).map_or("", |name| types.text(types.name_parts(name).name))
    }

    /// `Body.mass`.
    pub fn name(self, types: &Types) -> String {
        let name = self.symbol(types).map_or("", |name| types.text(name));
        format!("{}.{name}", self.owner_name(types))
    }

    /// The one concrete type that covers what the checked code is known to put in the field. A
    /// value of unknown type may be a fraction, or come from any caller of a package, so there the
    /// type is named only if all values are known.
    pub fn given_type(self, context: Context) -> Option<Ty> {
        let (calls, types) = (context.calls, context.types());
        let given = stores(context).get(&(type_name(types, self.owner)?, self.index))?;
        let (known, unknown): (Vec<Ty>, Vec<Ty>) =
            (given.iter()).flat_map(|ty| types.members(ty)).partition(|&&ty| types.is_concrete(ty));
        let all = types.union(known);
        let ty = match *types.members(&all) {
            [only] if only != Ty::BOTTOM => only,
            ref several => stored::widest_number(calls, several)?,
        };
        let is_integer =
            || types.subtype(ty, types.data(types.name_in(Module::CORE, "Integer"), &[]));
        let is_doubtful = || calls.is_whole() || is_integer() || ty == Ty::NOTHING;
        (unknown.is_empty() || !is_doubtful()).then_some(ty)
    }

    pub fn declaration(self, context: Context) -> Option<SourceLoc> {
        let types = context.types();
        let owner = types.name_parts(type_name(types, self.owner)?);
        // If the type was defined again, the source declares its successor.
        let name = self.symbol(types).filter(|_| owner.serial == 0)?;
        context.calls.sources.declarations(owner.module, owner.name, Some(name)).last().cloned()
    }
}
