//! Which container an abstract element belongs to as the user sees it, and where it was made.

use super::code::FieldOf;
use super::trail::{Root, Trail};
use super::width::Width;
use super::{Explainer, Point, Visit};
use crate::infer::Passing;
use crate::ir::{Operand, Slot};
use crate::types::{Module, Sym, Ty, TypeName};

/// How deep inside other types a container is looked for.
const NESTING: usize = 4;
/// How many statements back a container is followed.
const DISTANCE: usize = 64;

/// Where a container gets its type.
pub(super) enum Origin {
    Statement(Point),
    Argument(Visit, Slot),
    Field(FieldOf),
    Global(Module, Sym),
}

impl Explainer<'_> {
    pub(super) fn element_root(&self, read: Point, storage: Ty) -> Trail {
        self.element_root_of(read, storage, self.result(read).ty())
    }

    pub(super) fn element_root_of(&self, read: Point, storage: Ty, element: Ty) -> Trail {
        let container = self.holder(read, Some(element)).unwrap_or(storage);
        let is_macros = |(call, index): (Point, usize)| {
            let slots = &self.frame(call.visit).code.body.slots;
            self.operands(call)[index].ty() == container
                && matches!(self.written(call, index), Some(Operand::Slot(slot))
                    if self.types.text(slots[slot.index()].name).contains('#'))
        };
        let is_own =
            self.passed(read, container).map_or(self.is_own(read.visit), |it| !is_macros(it));
        Trail::new(Root::Element(container), read, is_own)
    }

    /// The outermost argument of the library frames round `read` that has `element`, or any wide
    /// type, for a parameter: the `Dict`, and not the `Memory` inside it.
    pub(super) fn holder(&self, read: Point, element: Option<Ty>) -> Option<Ty> {
        let is_library = |point: &Point| !self.is_own(point.visit) || point.visit == Visit::ROOT;
        let frames = self.outwards(read).take_while(is_library).map(|it| self.frame(it.visit));
        let mut found = None;
        for frame in frames.filter(|frame| !frame.method.is_users) {
            // An iterator such as `values(d)` reads the storage without passing `d` anywhere.
            let is_storage = found.is_none_or(|ty| {
                matches!(
                    self.type_name(ty),
                    Some(TypeName::ARRAY | TypeName::GENERIC_MEMORY | TypeName::GENERIC_MEMORY_REF)
                )
            });
            let arguments = frame.arguments.iter().map(|argument| argument.ty());
            let wrapped = arguments.clone().filter(|&ty| is_storage && self.types.is_concrete(ty));
            let wrapped = wrapped.filter_map(|ty| self.types.as_data(ty)).flat_map(|data| data.1);
            let mut candidates = arguments.chain(wrapped.copied());
            found = candidates.find(|&ty| self.is_container_of(ty, element)).or(found);
        }
        found
    }

    fn is_container_of(&self, ty: Ty, element: Option<Ty>) -> bool {
        let is_element = |&param: &Ty| match element {
            Some(element) => param == element,
            None => self.width_of(param) == Width::Wide,
        };
        let params = self.types.as_data(ty).filter(|_| self.types.is_concrete(ty));
        params.is_some_and(|(_, params)| params.iter().any(is_element))
    }

    /// The user's call, and the operand of it, that hands a container to the library.
    fn passed(&self, read: Point, container: Ty) -> Option<(Point, usize)> {
        let call = self.nearest_own(read);
        let mut operands = self.operands(call).iter();
        let is_it = |ty: Ty| ty == container;
        Some((call, operands.position(|elem| self.contains(call.visit, elem.ty(), &is_it))?))
    }

    /// Whether a value can carry an abstract type of the user's choosing into a library.
    pub(super) fn is_loose(&self, visit: Visit, ty: Ty) -> bool {
        self.contains(visit, ty, &|ty| self.width_of(ty) > Width::Exact)
    }

    /// Looks through parameters, and through the fields of the user's own types.
    pub(super) fn contains(&self, visit: Visit, ty: Ty, is_wanted: &dyn Fn(Ty) -> bool) -> bool {
        let types = self.types;
        let mut level = vec![ty];
        for _ in 0..NESTING {
            if level.iter().any(|&ty| is_wanted(ty)) {
                return true;
            }
            let mut next = Vec::new();
            for ty in level.iter().flat_map(|ty| types.members(ty)).copied() {
                let params = types.as_data(ty).map_or(&[][..], |data| data.1);
                let is_open = types.is_concrete(ty) && self.is_own_type(visit, ty);
                for &part in params.iter().chain(if is_open { types.field_types(ty) } else { &[] })
                {
                    if !next.contains(&part) {
                        next.push(part);
                    }
                }
            }
            level = next;
        }
        false
    }

    /// Follows the container that is read at `read` back to its making. A `Pair` that came out of
    /// a dictionary gives way to the dictionary.
    pub(super) fn origin(&self, read: Point, mut container: Ty) -> (Ty, Origin) {
        let element = Some(self.result(read).ty());
        let Some((mut point, mut index)) = self.passed(read, container) else {
            return (container, Origin::Statement(self.nearest_own(read)));
        };
        for _ in 0..DISTANCE {
            point = match self.statement(point).op.operands()[index] {
                Operand::Ssa(at) => point.visit.at(at as usize),
                Operand::Global(module, name) => return (container, Origin::Global(module, name)),
                Operand::Slot(slot) => {
                    let reaching = self.reaching(point, slot);
                    match (
                        reaching.is_argument,
                        self.entry(point.visit),
                        reaching.assignments.first(),
                    ) {
                        (true, Some((call, callee)), _)
                            if callee.passing == Passing::InOrder
                                && slot.index() < self.operands(call).len() =>
                        {
                            (point, index) = (call, slot.index());
                            continue;
                        }
                        (true, None, _) => return (container, Origin::Argument(point.visit, slot)),
                        (true, Some((call, _)), _) => call,
                        (false, _, Some(&first)) => first,
                        (false, _, None) => break,
                    }
                }
                _ => break,
            };
            let field = self.field_read(point);
            if let Some(field) = field.filter(|field| self.declares(point.visit, *field)) {
                return (container, Origin::Field(field));
            }
            let operands = self.operands(point);
            if self.type_name(container) == Some(TypeName::PAIR) {
                let mut tys = operands.iter().map(|operand| operand.ty());
                let source = tys.find(|&ty| self.is_container_of(ty, element));
                container = source.or_else(|| self.holder(point, element)).unwrap_or(container);
            }
            let carries = |ty: Ty| {
                self.types.type_parameter(ty).is_none()
                    && self.contains(point.visit, ty, &|ty| ty == container)
            };
            let maker = self.entered_at(point).find(|&visit| self.is_own(visit));
            let exit = maker.and_then(|visit| self.returns(visit).pop());
            match (exit, operands.iter().position(|operand| carries(operand.ty()))) {
                (Some(exit), _) => (point, index) = (exit, 0),
                (None, Some(carrier)) => index = carrier,
                (None, None) => break,
            }
        }
        (container, Origin::Statement(self.nearest_own(point)))
    }

    /// Whether the user's declaration of the field spells out its type.
    fn declares(&self, visit: Visit, field: FieldOf) -> bool {
        let fields = self.types.definition_of(field.owner).map(|definition| &definition.fields);
        let declared = fields.and_then(|fields| fields.get(field.index));
        self.is_own_type(visit, field.owner)
            && declared.is_some_and(|declared| !self.types.is_var(declared.ty))
    }
}
