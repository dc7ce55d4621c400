//! Matches a call of concrete types against a signature, where that leaves nothing to search for.
//!
//! Such a call has no union to split. So unless the signature has a union with a variable in it,
//! every goal must hold and none offers a choice. An invariant parameter pins its variable. A
//! variable that none pins must be the one type of all the arguments that it stands for, by the
//! diagonal rule. Anything subtler is left to the search.

use smallvec::SmallVec;

use crate::types::{TupleParts, Ty, Type, TypeName, Types};

/// Beyond this, a signature's parts may be shared so often that only the search's budget ends it.
const DEPTH: u32 = 4;

pub(in crate::types) enum Miss {
    Refuted,
    Undecided,
}

type Fit = Result<(), Miss>;

impl Types {
    /// A value for each outer `where` of `signature`, outermost first, if `call <: signature`. The
    /// call must be a dispatch tuple, and the signature closed.
    pub(in crate::types) fn match_plainly(&self, call: Ty, signature: Ty) -> Result<Vec<Ty>, Miss> {
        let mut matcher =
            Matcher { types: self, pins: SmallVec::new(), covariant: SmallVec::new() };
        let body = matcher.open(signature)?;
        let (given, declared) =
            self.tuple_parts(call).zip(self.tuple_parts(body)).ok_or(Miss::Undecided)?;
        matcher.elements(given.leading, declared, DEPTH)?;
        matcher.pins.iter().map(|&(var, pin)| matcher.value(var, pin)).collect()
    }
}

struct Matcher<'a> {
    types: &'a Types,
    /// The variables in scope, outermost first.
    pins: SmallVec<[(Ty, Option<Ty>); 4]>,
    /// Each variable that stood for an argument, with that argument.
    covariant: SmallVec<[(Ty, Ty); 4]>,
}

impl Matcher<'_> {
    /// Brings the outer `where`s into scope, and gives the body.
    fn open(&mut self, mut ty: Ty) -> Result<Ty, Miss> {
        while let Type::Where { var, body } = *self.types.get(ty) {
            let (lower, upper) = self.types.bounds(var);
            let hides = self.pins.iter().any(|pin| pin.0 == var);
            if lower != Ty::BOTTOM || self.types.has_free_vars(upper) || hides {
                return Err(Miss::Undecided);
            }
            self.pins.push((var, None));
            ty = body;
        }
        Ok(ty)
    }

    fn below(&self, a: Ty, b: Ty) -> Fit {
        self.types.decide_subtype(a, b).ok_or(Miss::Undecided)?.then_some(()).ok_or(Miss::Refuted)
    }

    fn elements(&mut self, given: &[Ty], declared: TupleParts, depth: u32) -> Fit {
        let (leading, rest) =
            given.split_at_checked(declared.leading.len()).ok_or(Miss::Refuted)?;
        match declared.repeated {
            None if !rest.is_empty() => return Err(Miss::Refuted),
            // Its variables occur, though no argument meets them.
            Some(element) if rest.is_empty() && self.types.has_free_vars(element) => {
                return Err(Miss::Undecided);
            }
            _ => {}
        }
        for (&argument, &parameter) in leading.iter().zip(declared.leading) {
            self.argument(argument, parameter, depth)?;
        }
        if let Some(element) = declared.repeated {
            rest.iter().try_for_each(|&argument| self.argument(argument, element, depth))?;
        }
        let Some(length) = declared.length else { return Ok(()) };
        self.parameter(self.types.param_of_int(rest.len() as i64), length, depth)
    }

    fn argument(&mut self, given: Ty, declared: Ty, depth: u32) -> Fit {
        let types = self.types;
        if given == declared || declared == Ty::ANY {
            return Ok(());
        } else if !types.has_free_vars(declared) {
            // A union with no member that could fit needs no search.
            let is_far =
                types.members(&declared).len() > 1 && types.evidently_disjoint(given, declared);
            return if is_far { Err(Miss::Refuted) } else { self.below(given, declared) };
        } else if types.is_var(declared) {
            self.covariant.push((declared, given));
            return Ok(());
        }
        let outer = self.pins.len();
        let (name, params) = types.as_data(self.open(declared)?).ok_or(Miss::Undecided)?;
        let is_type = types.type_parameter(given).is_some();
        if depth == 0 || types.is_kind(given) || (is_type && name != TypeName::TYPE) {
            return Err(Miss::Undecided);
        }
        let own = types.params_as(given, name).ok_or(Miss::Refuted)?;
        match name {
            TypeName::TUPLE if self.pins.len() > outer => return Err(Miss::Undecided),
            TypeName::TUPLE => self.elements(own, types.split_params(params), depth - 1)?,
            _ => self.parameters(own, params, depth - 1)?,
        }
        self.pins.truncate(outer);
        Ok(())
    }

    fn parameters(&mut self, given: &[Ty], declared: &[Ty], depth: u32) -> Fit {
        given.iter().zip(declared).try_for_each(|(&a, &b)| self.parameter(a, b, depth))
    }

    fn parameter(&mut self, given: Ty, declared: Ty, depth: u32) -> Fit {
        let types = self.types;
        if !types.has_free_vars(declared) {
            return self.below(given, declared).and_then(|()| self.below(declared, given));
        }
        if let Some((_, pin)) = self.pins.iter_mut().find(|pin| pin.0 == declared) {
            return match pin.replace(given) {
                None => self.below(given, types.bounds(declared).1),
                Some(earlier) => self.same(earlier, given),
            };
        }
        match (types.as_data(given), types.as_data(declared)) {
            (Some((name, own)), Some((other, params)))
                if name == other && name != TypeName::TUPLE && depth > 0 =>
            {
                self.parameters(own, params, depth - 1)
            }
            _ => Err(Miss::Undecided),
        }
    }

    /// Which of two spellings of one type a variable gets is the search's choice.
    fn same(&self, a: Ty, b: Ty) -> Fit {
        if a == b {
            Ok(())
        } else {
            self.below(a, b).and(self.below(b, a)).and(Err(Miss::Undecided))
        }
    }

    fn value(&self, var: Ty, pin: Option<Ty>) -> Result<Ty, Miss> {
        let types = self.types;
        let mut arguments = self.covariant.iter().filter(|it| it.0 == var).map(|it| it.1);
        if let Some(value) = pin {
            return arguments.try_for_each(|argument| self.below(argument, value)).map(|()| value);
        }
        let (first, upper) = (arguments.next().ok_or(Miss::Undecided)?, types.bounds(var).1);
        self.below(first, upper)?;
        // An argument that is a type gives its variable the kind.
        let kind = types.widen_to_kind(first);
        match arguments.find(|&other| other != first) {
            None if kind == first || upper == Ty::ANY => Ok(kind),
            Some(other)
                if types.evidently_disjoint(kind, types.widen_to_kind(other)) && kind == first =>
            {
                Err(Miss::Refuted)
            }
            _ => Err(Miss::Undecided),
        }
    }
}
