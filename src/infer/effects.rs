//! Julia's nine effects: what running a piece of code may do besides returning its value.

use std::fmt;

use crate::ir::Assumptions;
use crate::world::Rulebook;

/// A property that is proved, refuted, or holds under conditions that are settled later.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Claim(u8);

impl Claim {
    pub const ALWAYS: Claim = Claim(0);
    /// Has every bit, so that joining claims is joining their bits.
    pub const UNPROVEN: Claim = Claim(u8::MAX);
    /// Consistent, unless a fresh mutable object is returned.
    pub const IF_NOT_RETURNED: Claim = Claim(2);
    /// Consistent or effect-free, if no memory that the caller can reach is touched.
    pub const IF_INACCESSIBLE_MEMORY: Claim = Claim(4);
    /// Touches only memory that its arguments reach.
    pub const ARGUMENT_MEMORY: Claim = Claim(8);
    /// Has no undefined behaviour unless it is called under `@inbounds`.
    pub const IF_NO_INBOUNDS: Claim = Claim(16);
    /// Has no effect that a program can see, yet must not be deleted.
    pub const GLOBALLY: Claim = Claim(32);

    pub fn when(proved: bool) -> Claim {
        if proved { Claim::ALWAYS } else { Claim::UNPROVEN }
    }

    pub fn holds(self) -> bool {
        self == Claim::ALWAYS
    }

    pub fn depends_on(self, condition: Claim) -> bool {
        self != Claim::UNPROVEN && self.0 & condition.0 != 0
    }

    /// The claim once `condition` is known to be met.
    pub fn given(self, condition: Claim) -> Claim {
        if self == Claim::UNPROVEN { self } else { Claim(self.0 & !condition.0) }
    }

    pub fn and(self, other: Claim) -> Claim {
        Claim(self.0 | other.0)
    }
}

/// Eight bytes, which fit a register. The ninth effect always holds, as no method table is overlaid.
#[derive(Clone, Copy, Eq, Debug)]
#[repr(C)]
pub struct Effects {
    pub consistent: Claim,
    pub effect_free: Claim,
    pub nothrow: bool,
    pub terminates: bool,
    pub no_task_state: bool,
    pub inaccessible_memory_only: Claim,
    pub no_ub: Claim,
    pub no_return_type_call: bool,
}

impl Effects {
    pub const TOTAL: Effects = Effects {
        consistent: Claim::ALWAYS,
        effect_free: Claim::ALWAYS,
        nothrow: true,
        terminates: true,
        no_task_state: true,
        inaccessible_memory_only: Claim::ALWAYS,
        no_ub: Claim::ALWAYS,
        no_return_type_call: true,
    };

    pub const THROWS: Effects = Effects { nothrow: false, ..Effects::TOTAL };

    /// Does nothing but give a result that may differ between runs.
    pub const VARIES: Effects = Effects { consistent: Claim::UNPROVEN, ..Effects::TOTAL };

    pub const UNKNOWN: Effects = Effects {
        consistent: Claim::UNPROVEN,
        effect_free: Claim::UNPROVEN,
        nothrow: false,
        terminates: false,
        no_task_state: false,
        inaccessible_memory_only: Claim::UNPROVEN,
        no_ub: Claim::UNPROVEN,
        no_return_type_call: false,
    };

    /// A builtin that touches memory or allocates, but runs no other code.
    pub const OPAQUE: Effects = Effects {
        consistent: Claim::UNPROVEN,
        effect_free: Claim::UNPROVEN,
        inaccessible_memory_only: Claim::UNPROVEN,
        ..Effects::THROWS
    };

    pub const WRITES_ARGUMENT: Effects = Effects {
        effect_free: Claim::IF_INACCESSIBLE_MEMORY,
        inaccessible_memory_only: Claim::ARGUMENT_MEMORY,
        ..Effects::TOTAL
    };

    /// The effects of doing both.
    pub fn and(self, other: Effects) -> Effects {
        Effects {
            consistent: self.consistent.and(other.consistent),
            effect_free: self.effect_free.and(other.effect_free),
            nothrow: self.nothrow & other.nothrow,
            terminates: self.terminates & other.terminates,
            no_task_state: self.no_task_state & other.no_task_state,
            inaccessible_memory_only: self
                .inaccessible_memory_only
                .and(other.inaccessible_memory_only),
            no_ub: self.no_ub.and(other.no_ub),
            no_return_type_call: self.no_return_type_call & other.no_return_type_call,
        }
    }

    #[inline]
    pub fn assuming(self, assumed: Assumptions) -> Effects {
        if assumed.is_empty() { self } else { self.granted(assumed) }
    }

    fn granted(mut self, assumed: Assumptions) -> Effects {
        let grant = |claim: &mut Claim, assumption| {
            if assumed.contains(assumption) {
                *claim = Claim::ALWAYS;
            }
        };
        grant(&mut self.consistent, Assumptions::CONSISTENT);
        grant(&mut self.effect_free, Assumptions::EFFECT_FREE);
        grant(&mut self.inaccessible_memory_only, Assumptions::INACCESSIBLE_MEMORY_ONLY);
        grant(&mut self.no_ub, Assumptions::NO_UB);
        if assumed.contains(Assumptions::NO_UB_IF_NO_INBOUNDS) && !self.no_ub.holds() {
            self.no_ub = Claim::IF_NO_INBOUNDS;
        }
        self.nothrow |= assumed.contains(Assumptions::NOTHROW);
        self.terminates |= assumed.contains(Assumptions::TERMINATES_GLOBALLY);
        self.no_task_state |= assumed.contains(Assumptions::NO_TASK_STATE);
        self.no_return_type_call |= assumed.contains(Assumptions::NO_RETURN_TYPE_CALL);
        self
    }

    /// Whether a call with constant arguments may be run at compile time.
    pub fn is_foldable(self, rules: &Rulebook) -> bool {
        self.consistent.holds()
            && (self.no_ub != Claim::UNPROVEN || !rules.has_ub_effect)
            && self.effect_free.holds()
            && self.terminates
    }

    /// Whether a call whose result is unused may be deleted.
    pub fn is_removable(self) -> bool {
        self.effect_free.holds() && self.terminates && self.nothrow
    }
}

/// All at once, where the derived comparison would branch on each.
impl PartialEq for Effects {
    fn eq(&self, other: &Effects) -> bool {
        let word = |it: &Effects| {
            u64::from_le_bytes([
                it.consistent.0,
                it.effect_free.0,
                it.nothrow.into(),
                it.terminates.into(),
                it.no_task_state.into(),
                it.inaccessible_memory_only.0,
                it.no_ub.0,
                it.no_return_type_call.into(),
            ])
        };
        word(self) == word(other)
    }
}

/// As Julia prints them: `(+c,+e,!n,+t,+s,?m,+u,+o,+r)`.
impl fmt::Display for Effects {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let claims = [
            (self.consistent, 'c'),
            (self.effect_free, 'e'),
            (Claim::when(self.nothrow), 'n'),
            (Claim::when(self.terminates), 't'),
            (Claim::when(self.no_task_state), 's'),
            (self.inaccessible_memory_only, 'm'),
            (self.no_ub, 'u'),
            (Claim::ALWAYS, 'o'),
            (Claim::when(self.no_return_type_call), 'r'),
        ];
        let marks = claims.map(|(claim, letter)| match claim {
            Claim::ALWAYS => format!("+{letter}"),
            Claim::UNPROVEN => format!("!{letter}"),
            _ => format!("?{letter}"),
        });
        write!(out, "({})", marks.join(","))
    }
}
