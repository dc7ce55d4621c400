//! What we inferred for a frame, and how that stands to what Julia did.

use super::{Aspect, Comparison, Difference, Relation};
use crate::ir::{Op, Operand};
use crate::lattice::{Elem, Lattice};
use crate::listing::has_result;
use crate::read::{Element, Elements, Reach};
use crate::tree::FrameRef;
use crate::types::{Ty, Types, Val, Value};
use crate::world::{MethodId, Reference};

/// Julia's answers describe fields down to this depth.
const DEEPEST_FIELDS: usize = 3;
const SHOWN_FIELDS: usize = 16;

#[derive(Clone, Debug)]
pub struct Claims {
    pub(super) method: MethodId,
    pub(super) signature: Ty,
    returns: Element,
    /// `None` for a marker, since Julia does not record whether one is reached.
    statements: Vec<Option<Reach>>,
}

/// What Julia inferred for a frame.
pub struct Inference {
    pub elements: Elements,
    /// If so, a statement that seems reached may not be.
    pub has_only_types: bool,
}

impl Inference {
    pub fn of_types(reference: Reference) -> Self {
        let reach = |ty: &Option<Ty>| Reach::Reached(ty.map(Element::Type));
        let statements = reference.statements.iter().map(reach).collect();
        let elements = Elements { returns: Element::Type(reference.returns), statements };
        Self { elements, has_only_types: true }
    }
}

impl Claims {
    /// Julia's reference is for a plain signature inferred on its own, so a frame that knows more
    /// or less than that has none.
    pub fn of(at: &FrameRef, is_recursive_call: bool) -> Result<Self, &'static str> {
        let (lattice, frame) = (&at.tree.analysis.lattice, at.frame());
        if frame.is_specialized {
            return Err("inferred with constants");
        }
        if frame.is_provisional || is_recursive_call {
            return Err("inside a recursion");
        }
        let statements = frame.code.body.statements.iter().zip(frame.statements.iter());
        let statements = statements.map(|(code, inferred)| match (&code.op, inferred) {
            (Op::Marker(_), _) | (Op::Read(Operand::BoundsCheck), None) => None,
            (_, None) => Some(Reach::Unreached),
            (op, Some(inferred)) => {
                Some(Reach::Reached(has_result(op).then(|| element(lattice, inferred.result, 0))))
            }
        });
        Ok(Self {
            method: frame.instance.method,
            signature: frame.instance.signature,
            returns: element(lattice, frame.result, 0),
            statements: statements.collect(),
        })
    }

    pub(super) fn against(
        &self,
        types: &Types,
        Inference { elements, has_only_types }: &Inference,
    ) -> Result<Comparison, &'static str> {
        if elements.statements.len() != self.statements.len() {
            return Err("Julia inferred other code");
        }
        let comparator = Comparator { types, has_only_types: *has_only_types };
        let pairs = self.statements.iter().zip(&elements.statements).enumerate();
        Ok(Comparison {
            has_only_types: *has_only_types,
            returns: comparator.values(&self.returns, &elements.returns),
            statements: pairs
                .filter_map(|(at, (ours, julias))| {
                    Some((at, comparator.reaches(ours.as_ref()?, julias)?))
                })
                .collect(),
        })
    }
}

fn element(lattice: &Lattice, elem: Elem, depth: usize) -> Element {
    let elem = lattice.plain(elem);
    match (elem.constant(), lattice.fields(elem)) {
        (Some(val), _) => Element::Constant(val),
        (_, Some(fields)) if depth < DEEPEST_FIELDS => {
            let fields = fields.iter().map(|&field| element(lattice, field, depth + 1));
            Element::Partial(elem.ty(), fields.collect())
        }
        _ => Element::Type(elem.ty()),
    }
}

/// Compares one of our answers with one of Julia's.
struct Comparator<'a> {
    types: &'a Types,
    has_only_types: bool,
}

impl Comparator<'_> {
    fn reaches(&self, ours: &Reach, julias: &Reach) -> Option<Difference> {
        let relation = match (ours, julias) {
            (Reach::Reached(ours), Reach::Reached(julias)) => {
                return self.values(ours.as_ref()?, julias.as_ref()?);
            }
            (Reach::Unreached, Reach::Reached(julias)) if self.has_only_types => {
                return self.values(&Element::Type(Ty::BOTTOM), julias.as_ref()?);
            }
            (Reach::Unreached, Reach::Unreached) => return None,
            (Reach::Unreached, Reach::Reached(_)) => Relation::Narrower,
            (Reach::Reached(_), Reach::Unreached) => Relation::Wider,
        };
        let [ours, julias] = [ours, julias].map(|reach| match reach {
            Reach::Unreached => "unreached".to_owned(),
            Reach::Reached(None) => "reached".to_owned(),
            Reach::Reached(Some(element)) => self.types.show(self.ty(element)),
        });
        Some(Difference { aspect: Aspect::Reach, relation, ours, julias })
    }

    fn values(&self, ours: &Element, julias: &Element) -> Option<Difference> {
        let relation = match (self.is_within(ours, julias), self.is_within(julias, ours)) {
            (true, true) => return None,
            (true, false) => Relation::Narrower,
            (false, true) => Relation::Wider,
            (false, false) => Relation::Unrelated,
        };
        // The types show the difference, unless one is a subtype of the other and yet the elements
        // are unrelated. Then the wider type comes with a constant, which must be shown too.
        let (our_type, julias_type) = (self.ty(ours), self.ty(julias));
        let is_alike = self.types.equal(our_type, julias_type);
        let has_more = relation == Relation::Unrelated
            && (self.types.subtype(our_type, julias_type)
                || self.types.subtype(julias_type, our_type));
        let aspect = match (ours, julias) {
            _ if !is_alike => Aspect::Type,
            (Element::Constant(_), _) | (_, Element::Constant(_)) => Aspect::Constant,
            _ => Aspect::Field,
        };
        let [ours, julias] = [ours, julias].map(|element| match is_alike || has_more {
            true => self.show(element),
            false => self.types.show(self.ty(element)),
        });
        Some(Difference { aspect, relation, ours, julias })
    }

    fn ty(&self, element: &Element) -> Ty {
        match *element {
            Element::Type(ty) | Element::Partial(ty, _) => ty,
            Element::Constant(val) => self.types.narrowest_type_of(val),
        }
    }

    fn is_within(&self, inner: &Element, outer: &Element) -> bool {
        let ty = self.ty(inner);
        self.types.subtype(ty, self.ty(outer))
            && (self.has_only_types || ty == Ty::BOTTOM || self.has_constants(inner, outer))
    }

    /// Whether `inner` has each constant that `outer` has, in the same place.
    fn has_constants(&self, inner: &Element, outer: &Element) -> bool {
        let has_field = |at: usize, outer: &Element| {
            self.field(inner, at).is_none_or(|inner| self.has_constants(&inner, outer))
        };
        match (inner, outer) {
            (_, Element::Type(_)) => true,
            (_, Element::Partial(_, fields)) => (0..).zip(fields).all(|(at, it)| has_field(at, it)),
            (_, &Element::Constant(val)) if self.is_told_by_type(val) => true,
            (&Element::Constant(one), &Element::Constant(other)) => {
                self.types.identical(one, other)
            }
            // A struct whose every field is known is a constant, whatever it is called.
            (_, &Element::Constant(val)) => match self.types.value(val) {
                Value::Struct { fields, .. } => {
                    (0..).zip(fields).all(|(at, &it)| has_field(at, &Element::Constant(it)))
                }
                _ => false,
            },
        }
    }

    /// `None` for a constant whose fields are fixed but were not sent to us.
    fn field(&self, element: &Element, at: usize) -> Option<Element> {
        let known = match element {
            Element::Type(_) => None,
            Element::Partial(_, fields) => fields.get(at).cloned(),
            Element::Constant(val) => match self.types.value(*val) {
                Value::Struct { fields, .. } => fields.get(at).copied().map(Element::Constant),
                _ => return None,
            },
        };
        Some(known.unwrap_or(Element::Type(Ty::ANY)))
    }

    /// `Const(nothing)` says no more than `Nothing`, and each lattice may use either form.
    fn is_told_by_type(&self, val: Val) -> bool {
        matches!(self.types.value(val), Value::Type(_))
            || self.types.only_value(self.types.type_of(val)).is_some()
    }

    fn show(&self, element: &Element) -> String {
        match element {
            Element::Type(ty) => self.types.show(*ty),
            Element::Constant(val) => format!("Const({})", self.types.show_value(*val)),
            Element::Partial(ty, fields) => {
                let shown = fields.iter().take(SHOWN_FIELDS).map(|field| self.show(field));
                let rest = (fields.len() > SHOWN_FIELDS).then(|| "…".to_owned());
                let shown: Vec<_> = shown.chain(rest).collect();
                format!("Partial({}, [{}])", self.types.show(*ty), shown.join(", "))
            }
        }
    }
}
