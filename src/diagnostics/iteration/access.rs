//! The reads and writes of single elements in a loop, and how each array lies in memory.

use super::shape::Loop;
use super::terms::{Atom, Sum, is_base, made_by, origin};
use crate::diagnostics::contexts::type_name;
use crate::diagnostics::point::Point;
use crate::ir::Operand;
use crate::types::{Sym, Ty, TypeName, Types};

pub struct Access<'a> {
    pub point: Point<'a>,
    pub is_write: bool,
    pub array: Path,
    /// Empty unless each is one integer.
    pub indices: Vec<Sum>,
    pub layout: Layout,
}

/// A value, and the fields that lead from it to an array.
#[derive(PartialEq)]
pub struct Path {
    pub root: Atom,
    pub fields: Vec<Sym>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    /// Elements that differ by one in the first index are neighbours.
    Columns,
    /// A transposed matrix.
    Rows,
    Unknown,
}

pub fn accesses<'a>(one: &Loop<'a>) -> Vec<Access<'a>> {
    one.points(one.body.clone()).filter_map(Access::at).collect()
}

impl<'a> Access<'a> {
    pub fn at(point: Point<'a>) -> Option<Self> {
        let (types, operands) = (point.types(), point.operands());
        let is_write = match &*point.library_function()? {
            "getindex" | "maybeview" => false,
            "setindex!" => true,
            _ => return None,
        };
        let ty = operands.get(1)?.ty();
        types.params_as(ty, TypeName::ABSTRACT_ARRAY)?;
        let places = 2 + usize::from(is_write)..operands.len();
        let are_integers = operands.get(places.clone())?.iter().all(|it| is_integer(it.ty()));
        let indices = places.filter(|_| are_integers).map(|it| Sum::of(point, it)).collect();
        Some(Self {
            point,
            is_write,
            array: Path::of(point, 1),
            indices,
            layout: layout(types, ty),
        })
    }

    pub fn ty(&self) -> Ty {
        self.point.operands()[1].ty()
    }

    pub fn element(&self) -> Ty {
        let params = self.point.types().params_as(self.ty(), TypeName::ABSTRACT_ARRAY);
        params.map_or(Ty::ANY, |params| params[0])
    }

    /// Whether it is an `Array`, which is no view of another.
    pub fn is_plain(&self) -> bool {
        self.point.types().params_of(self.ty(), TypeName::ARRAY).is_some()
    }

    /// The array as the source has it, or else its type.
    pub fn name(&self) -> String {
        written_name(self.point, 1).unwrap_or_else(|| self.point.types().show(self.ty()))
    }
}

impl Path {
    pub fn of(point: Point, index: usize) -> Self {
        match made_by(point, index).and_then(|(call, _)| Some((call, field_read(call)?))) {
            Some((call, field)) => {
                let mut path = Self::of(call, 1);
                path.fields.push(field);
                path
            }
            None => Self { root: origin(point, index), fields: Vec::new() },
        }
    }

    /// The same, but a view or an element stands for the collection that it is taken from.
    pub fn of_whole(point: Point, index: usize) -> Self {
        let path = Self::of(point, index);
        let Atom::Made(at) = path.root else { return path };
        let call = point.context.at(at);
        match call.library_function().as_deref() {
            Some("getindex" | "view" | "dotview" | "maybeview") if call.operands().len() > 1 => {
                Self::of_whole(call, 1)
            }
            _ => path,
        }
    }

    /// Whether the other is this value, or is reached from it.
    pub fn leads_to(&self, other: &Path) -> bool {
        self.root == other.root && other.fields.starts_with(&self.fields)
    }
}

/// The field that a call reads by name.
pub fn field_read(call: Point) -> Option<Sym> {
    matches!(&*call.library_function()?, "getproperty" | "dotgetproperty" | "getfield")
        .then_some(())?;
    call.types().as_symbol(call.operands().get(2)?.constant()?)
}

/// An operand that is a variable, a global or a field of one: `grid` or `state.u`.
pub fn written_name(point: Point, index: usize) -> Option<String> {
    let types = point.types();
    match point.written(index)? {
        Operand::Slot(slot) => point.context.variable_name(slot).map(str::to_owned),
        Operand::Global(_, name) => Some(types.text(name).to_owned()),
        _ => {
            let call = point.producer(index)?;
            let field = types.text(field_read(call)?);
            // A closure reads what it captured as a field of itself.
            let is_captured = matches!(call.written(1)?, Operand::Slot(slot) if slot.index() == 0)
                && call.library_function()? == "getfield";
            Some(if is_captured {
                field.into()
            } else {
                format!("{}.{field}", written_name(call, 1)?)
            })
        }
    }
}

fn is_integer(ty: Ty) -> bool {
    matches!(ty, Ty::INT | Ty::INT32 | Ty::INT16 | Ty::UINT64 | Ty::UINT32 | Ty::UINT16)
}

pub fn layout(types: &Types, ty: Ty) -> Layout {
    let Some((name, params)) = types.as_data(ty) else { return Layout::Unknown };
    let inner = |nth: usize| params.get(nth).map_or(Layout::Unknown, |&it| layout(types, it));
    let keeps_columns = || {
        let first = params.get(3).and_then(|&it| types.tuple_parts(it)?.element(0));
        first.is_some_and(|it| is_base(types, it, "AbstractUnitRange"))
    };
    let bare = type_name(types, ty).map_or("", |it| types.text(types.name_parts(it).name));
    match bare {
        _ if name == TypeName::ARRAY || name == TypeName::GENERIC_MEMORY => Layout::Columns,
        "BitArray" => Layout::Columns,
        "SubArray" if inner(2) == Layout::Columns && keeps_columns() => Layout::Columns,
        "ReshapedArray" | "OffsetArray" if inner(2) == Layout::Columns => Layout::Columns,
        "Transpose" | "Adjoint" if inner(1) == Layout::Columns => Layout::Rows,
        _ => Layout::Unknown,
    }
}
