//! Small questions about the code of a visit.

use super::{Explainer, Point, Visit};
use crate::infer::{Call, Inferred};
use crate::ir::{Builtin, Op, Operand, Primitive, Printer, Reads, Slot, Statement, function_name};
use crate::lattice::Elem;
use crate::types::{Module, Sym, Ty, TypeName, Value};
use crate::world::names;

/// How many getters deep a read of a field is recognised.
const GETTER_DEPTH: usize = 4;

/// A field of a concrete type.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct FieldOf {
    pub owner: Ty,
    pub index: usize,
}

pub(super) fn builtin(inferred: Inferred) -> Option<Builtin> {
    match inferred.call {
        Some(&Call::Primitive(Primitive::Builtin(builtin))) => Some(builtin),
        _ => None,
    }
}

impl<'a> Explainer<'a> {
    pub(super) fn statement(&self, point: Point) -> &'a Statement {
        &self.frame(point.visit).code.body.statements[point.at]
    }

    pub(super) fn inferred(&self, point: Point) -> Option<Inferred<'a>> {
        self.frame(point.visit).statements.get(point.at)
    }

    pub(super) fn operands(&self, point: Point) -> &'a [Elem] {
        self.inferred(point).map_or(&[], |inferred| inferred.operands)
    }

    pub(super) fn result(&self, point: Point) -> Elem {
        self.inferred(point).map_or(Elem::BOTTOM, |inferred| inferred.result)
    }

    pub(super) fn reached(
        &self,
        visit: Visit,
    ) -> impl Iterator<Item = (Point, Inferred<'a>)> + use<'a> {
        let statements = self.frame(visit).statements.iter().enumerate();
        statements.filter_map(move |(at, inferred)| Some((visit.at(at), inferred?)))
    }

    pub(super) fn returns(&self, visit: Visit) -> Vec<Point> {
        let points = self.reached(visit).map(|(point, _)| point);
        points.filter(|&point| matches!(self.statement(point).op, Op::Return(_))).collect()
    }

    pub(super) fn printer(&self, visit: Visit) -> Printer<'a> {
        let frame = self.frame(visit);
        Printer::new(self.types, &frame.code, frame.method.signature, Reads::Named)
    }

    /// `None` for a temporary of lowering's or of a macro's.
    pub(super) fn variable_name(&self, visit: Visit, slot: Slot) -> Option<&'a str> {
        let name = self.types.text(self.frame(visit).code.body.slots[slot.index()].name);
        (!name.is_empty() && !name.contains('#')).then_some(name)
    }

    /// An operand as the source has it, without the copies that lowering puts in between.
    pub(super) fn written(&self, point: Point, index: usize) -> Option<Operand> {
        let mut operand = *self.statement(point).op.operands().get(index)?;
        while let Operand::Ssa(at) = operand
            && let Op::Read(source) = self.statement(point.visit.at(at as usize)).op
        {
            operand = source;
        }
        Some(operand)
    }

    /// The statement that computes an operand, if no variable stands in between.
    pub(super) fn producer(&self, point: Point, index: usize) -> Option<Point> {
        match self.written(point, index)? {
            Operand::Ssa(at) => Some(point.visit.at(at as usize)),
            _ => None,
        }
    }

    /// The type of the function that a statement calls, also through a splat or with keywords.
    pub(super) fn function(&self, point: Point) -> Option<Ty> {
        let operands = self.operands(point);
        let first = operands.first()?.ty();
        let is_relay = function_name(self.types, first)
            .is_some_and(|name| name == "kwcall" || name == "_apply_iterate");
        Some(operands.get(2).filter(|_| is_relay).map_or(first, |function| function.ty()))
    }

    pub(super) fn function_name(&self, point: Point) -> String {
        let function = self.function(point).unwrap_or(Ty::ANY);
        let written = match self.written(point, 0) {
            Some(Operand::Global(_, name))
                if self.operands(point).first().map(|it| it.ty()) == Some(function) =>
            {
                Some(self.types.text(name).to_owned())
            }
            _ => function_name(self.types, function),
        };
        written.unwrap_or_else(|| names::callable(self.types, function))
    }

    pub(super) fn type_name(&self, ty: Ty) -> Option<TypeName> {
        Some(self.types.as_data(self.types.unwrap(ty))?.0)
    }

    /// Whether the user defined the type or, for a `Type{T}`, defined `T`.
    pub(super) fn is_own_type(&self, visit: Visit, ty: Ty) -> bool {
        let ty = self.types.type_parameter(self.types.unwrap(ty)).unwrap_or(ty);
        let module = self.type_name(ty).map(|name| self.types.name_parts(name).module);
        module.is_some_and(|module| self.is_own_module(visit, module))
    }

    pub(super) fn symbol(&self, elem: Elem) -> Option<Sym> {
        self.types.as_symbol(elem.constant()?)
    }

    /// The global that a `getglobal` or a `getfield` of a module reads.
    pub(super) fn global_read(&self, inferred: Inferred) -> Option<(Module, Sym)> {
        let (Builtin::GetGlobal | Builtin::GetField, &[_, module, name, ..]) =
            (builtin(inferred)?, inferred.operands)
        else {
            return None;
        };
        match *self.types.value(module.constant()?) {
            Value::Module(module) => Some((module, self.symbol(name)?)),
            _ => None,
        }
    }

    /// Which field of `owner` a constant name or position picks.
    pub(super) fn field_index(&self, owner: Ty, key: Elem) -> Option<usize> {
        if let Some(position) = self.types.as_int(key.constant()?) {
            return usize::try_from(position).ok()?.checked_sub(1);
        }
        let name = self.symbol(key).filter(|_| self.types.is_concrete(owner))?;
        self.types.field_names(owner).iter().position(|&field| field == name)
    }

    /// The field whose value a statement gives, directly or through getters.
    pub(super) fn field_read(&self, mut point: Point) -> Option<FieldOf> {
        for _ in 0..GETTER_DEPTH {
            let inferred = self.inferred(point)?;
            if let (Some(Builtin::GetField), &[_, object, key, ..]) =
                (builtin(inferred), inferred.operands)
            {
                let owner = Some(object.ty()).filter(|&ty| self.types.is_concrete(ty))?;
                return Some(FieldOf { owner, index: self.field_index(owner, key)? });
            }
            let [callee] = inferred.callees()[..] else { return None };
            let [exit] = self.returns(self.enter(point, callee)?)[..] else { return None };
            point = self.producer(exit, 0)?;
        }
        None
    }
}
