//! The objects that each value of a function stands for, and the sites that make new ones.

use super::action::may_be_array;
use super::objects::Objects;
use super::pointer::{base, holds_pointer, is_null, is_pointer};
use super::store::Store;
use crate::infer::Analysis;
use crate::opt::function::{Function, Id, Value};
use crate::types::{Ty, TypeName};

pub struct Values<'a> {
    pub analysis: &'a Analysis,
    pub function: &'a Function,
    /// By `Id`, as in `Failing`.
    pub is_doomed: &'a [bool],
    objects: Vec<Objects>,
    /// The instructions that make objects, each with its site.
    pub sites: Vec<(Id, Objects)>,
    /// By `Id`.
    site_of: Vec<Objects>,
    /// How many sites are in use.
    count: usize,
    /// The sites that make strings. A string is a value, so only pointers into it stand for these.
    pub strings: Objects,
}

impl<'a> Values<'a> {
    pub fn new(analysis: &'a Analysis, function: &'a Function, is_doomed: &'a [bool]) -> Self {
        let none = vec![Objects::NONE; function.instructions.len()];
        let (objects, site_of, sites, strings) = (none.clone(), none, Vec::new(), Objects::NONE);
        Values { analysis, function, is_doomed, objects, sites, site_of, count: 1, strings }
    }

    pub fn ty(&self, value: Value) -> Ty {
        self.function.elem(self.analysis, value).ty()
    }

    pub fn of(&self, value: Value) -> Objects {
        match value {
            Value::Result(id) => self.objects[id.index()],
            _ if self.is_inert(self.ty(value)) => Objects::NONE,
            Value::Argument(index) => Objects::argument(index as usize),
            _ if is_null(self.analysis, self.function, value) => Objects::NONE,
            Value::Constant(_) | Value::Named(..) => Objects::ELSEWHERE,
        }
    }

    pub fn all_of(&self, values: &[Value]) -> Objects {
        values.iter().fold(Objects::NONE, |all, &value| all | self.of(value))
    }

    /// Adds to what an instruction may yield, and says whether that changed it.
    pub fn define(&mut self, id: Id, objects: Objects) -> bool {
        objects != Objects::NONE
            && !self.is_inert(self.function[id].result.ty())
            && self.objects[id.index()].grow(objects)
    }

    /// The objects whose memory a pointer, an array or a string gives.
    pub fn pointee(&self, value: Value, store: &Store) -> Objects {
        let types = &self.analysis.world.types;
        let value = base(self.analysis, self.function, value);
        match self.ty(value) {
            Ty::STRING | Ty::SYMBOL => {
                let site = value.id().map_or(Objects::NONE, |id| self.site_of[id.index()]);
                if site.meets(self.strings) { site } else { Objects::TEXT }
            }
            ty if is_pointer(types, ty) => self.of(value),
            ty if types.is_concrete(ty) && !self.is_inert(ty) => self.of(value),
            _ => self.of(value) | store.elsewhere(),
        }
    }

    /// Whether its values neither are, hold nor point into an object that can change or be told
    /// from a copy.
    pub fn is_inert(&self, ty: Ty) -> bool {
        let types = &self.analysis.world.types;
        types.members(&ty).iter().all(|&member| match types.is_bits(member) {
            true => !holds_pointer(types, member),
            false => {
                types.is_mutation_free(member)
                    && (types.is_identity_free(member) || types.subtype(member, Ty::TYPE))
            }
        })
    }

    /// Whether it may be an array whose elements are not inert.
    pub fn may_have_live_elements(&self, ty: Ty) -> bool {
        let types = &self.analysis.world.types;
        match types.as_data(ty) {
            Some(
                (TypeName::ARRAY, &[element, _]) | (TypeName::GENERIC_MEMORY, &[_, element, _]),
            ) => !self.is_inert(element),
            _ => !types.is_bits(ty),
        }
    }

    pub fn made(&self) -> Objects {
        self.sites.iter().fold(Objects::NONE, |all, site| all | site.1)
    }

    /// Most of the objects in inlined code are exceptions. They share a site, to leave the rest free.
    pub fn site(&mut self, id: Id) -> Objects {
        if self.site_of[id.index()] == Objects::NONE {
            // An array gets its own, since a write to it would seem to reach all that they hold.
            let (types, ty) = (&self.analysis.world.types, self.function[id].result.ty());
            let is_shared =
                self.is_doomed[id.index()] && ty != Ty::STRING && !may_be_array(types, ty);
            let site = Objects::site(if is_shared { 0 } else { self.count });
            self.count += usize::from(!is_shared);
            self.site_of[id.index()] = site;
            self.sites.push((id, site));
        }
        self.site_of[id.index()]
    }
}
