//! The bounds of one integer, and what each intrinsic does to them.
//!
//! Each operation is worked out on unbounded integers and then wrapped into its type. If the
//! interval still lies in one piece it is kept, and otherwise nothing is known, so wrap-round is
//! never assumed away. An intrinsic reads its operands as signed or unsigned whatever their type
//! says, so they are wrapped into that reading first.

use crate::{IntegerType, Operation, Value};

/// Both ends are included.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Interval {
    low: i128,
    high: i128,
}

impl Interval {
    fn new(low: i128, high: i128) -> Self {
        Self { low, high }
    }

    pub fn exactly(n: i128) -> Self {
        Self::new(n, n)
    }

    pub fn join(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    /// A moving end jumps to the next of a few landmarks. Those one short of a type's end let
    /// `i < n` still keep `i + 1` from wrapping.
    pub fn widen(old: Interval, new: Interval) -> Option<Interval> {
        let ends = [7, 8, 15, 16, 31, 32, 63, 64].map(|bits| 1i128 << bits);
        let low = [1, 0, -1].into_iter().chain(ends.map(|end| -end)).find(|&mark| mark <= new.low);
        let high = [-1, 0]
            .into_iter()
            .chain(ends.into_iter().flat_map(|end| [end - 2, end - 1]))
            .find(|&mark| mark >= new.high);
        Some(Interval::new(
            if new.low < old.low { low? } else { new.low },
            if new.high > old.high { high? } else { new.high },
        ))
    }

    fn of_type(ty: IntegerType) -> Self {
        Self::new(ty.min(), ty.max())
    }

    fn around(values: impl IntoIterator<Item = Option<i128>>) -> Option<Self> {
        let empty = Self::new(i128::MAX, i128::MIN);
        values
            .into_iter()
            .try_fold(empty, |all, n| Some(Self::new(all.low.min(n?), all.high.max(n?))))
    }

    pub fn only(self) -> Option<i128> {
        (self.low == self.high).then_some(self.low)
    }

    fn meet(self, other: Self) -> Option<Self> {
        Some(Self::new(self.low.max(other.low), self.high.min(other.high)))
            .filter(|both| both.low <= both.high)
    }

    fn wrapped(self, ty: IntegerType) -> Self {
        let low = ty.wrap(self.low);
        let high = self.high.checked_sub(self.low).and_then(|width| low.checked_add(width));
        high.filter(|&high| high <= ty.max()).map_or(Self::of_type(ty), |high| Self::new(low, high))
    }

    /// For an operation that is monotonic in each operand, the corners bound it.
    fn corners(self, other: Self, operation: impl Fn(i128, i128) -> Option<i128>) -> Option<Self> {
        Self::around(
            [self.low, self.high]
                .into_iter()
                .flat_map(|a| [other.low, other.high].map(|b| operation(a, b))),
        )
    }
}

/// An operand's bounds, read as signed or unsigned if `is_signed` says so.
fn read(value: &Value<Interval>, is_signed: Option<bool>) -> Option<Interval> {
    let ty = value.integer_type?;
    let own = value
        .fact
        .and_then(|fact| fact.meet(Interval::of_type(ty)))
        .unwrap_or(Interval::of_type(ty));
    // A `Bool` is stored in a byte, and intrinsics differ in how much of it they see.
    if ty.bits == 1 && is_signed == Some(true) {
        return None;
    }
    Some(own.wrapped(IntegerType { is_signed: is_signed.unwrap_or(ty.is_signed), ..ty }))
}

fn signedness(name: &str) -> Option<bool> {
    match name {
        "slt_int" | "sle_int" | "sext_int" | "ashr_int" | "flipsign_int" | "sdiv_int"
        | "srem_int" | "checked_sdiv_int" | "checked_srem_int" => Some(true),
        "ult_int" | "ule_int" | "zext_int" | "lshr_int" | "udiv_int" | "urem_int"
        | "checked_udiv_int" | "checked_urem_int" => Some(false),
        _ => None,
    }
}

/// How far below the second operand a comparison needs the first to be.
fn gap(name: &str) -> Option<i128> {
    match name {
        "slt_int" | "ult_int" => Some(1),
        "sle_int" | "ule_int" => Some(0),
        _ => None,
    }
}

fn truth(is_sure: bool, is_impossible: bool) -> Interval {
    Interval::new(is_sure.into(), (!is_impossible).into())
}

fn unary(name: &str, a: Interval, ty: IntegerType) -> Option<Interval> {
    match name {
        "neg_int" => Some(Interval::new(-a.high, -a.low)),
        "not_int" => Some(Interval::new(!a.high, !a.low)),
        "ctpop_int" | "ctlz_int" | "cttz_int" => Some(Interval::new(0, ty.bits.into())),
        _ => None,
    }
}

fn binary(name: &str, a: Interval, b: Interval) -> Option<Interval> {
    let are_natural = a.low >= 0 && b.low >= 0;
    let is_equality = a.only().is_some() && a == b;
    match name.trim_start_matches("checked_") {
        "add_int" => a.corners(b, i128::checked_add),
        "sub_int" => a.corners(b, i128::checked_sub),
        "mul_int" => a.corners(b, i128::checked_mul),
        "sdiv_int" | "udiv_int" if b.low > 0 || b.high < 0 => a.corners(b, i128::checked_div),
        "srem_int" | "urem_int" if b.low > 0 || b.high < 0 => {
            let most = b.high.max(-b.low) - 1;
            Some(Interval::new(a.low.clamp(-most, 0), a.high.clamp(0, most)))
        }
        "and_int" => [a, b]
            .into_iter()
            .filter(|side| side.low >= 0)
            .map(|side| side.high)
            .min()
            .map(|high| Interval::new(0, high)),
        "or_int" | "xor_int" if are_natural => {
            let ones = ((a.high.max(b.high) + 1) as u128).next_power_of_two() as i128 - 1;
            Some(Interval::new(if name == "or_int" { a.low.max(b.low) } else { 0 }, ones))
        }
        "flipsign_int" if b.low >= 0 => Some(a),
        "flipsign_int" => Interval::around([a.low, a.high, -a.low, -a.high].map(Some)),
        "eq_int" | "===" => Some(truth(is_equality, a.meet(b).is_none())),
        "ne_int" => Some(truth(a.meet(b).is_none(), is_equality)),
        _ => gap(name).map(|gap| truth(a.high + gap <= b.low, a.low + gap > b.high)),
    }
}

/// Julia reads the count as unsigned, and shifts everything out when it is too large.
fn shifted(name: &str, a: Interval, count: Interval) -> Option<Interval> {
    let count = Interval::new(count.low.min(64), count.high.min(64));
    match name {
        "shl_int" => a.corners(count, |n, by| n.checked_mul(1 << by)),
        _ => a.corners(count, |n, by| Some(n >> by)),
    }
}

/// The bounds of an integer that an operation makes, unless they are those of its type.
pub fn transfer(
    operation: Operation,
    operands: &[Value<Interval>],
    ty: IntegerType,
) -> Option<Interval> {
    let exact = match (operation, operands) {
        (Operation::Primitive(name), _) => intrinsic(name, operands, ty)?,
        (Operation::Between, [first, last]) => {
            Interval::new(read(first, None)?.low, read(last, None)?.high)
                .meet(Interval::of_type(ty))?
        }
        _ => return None,
    };
    Some(exact.wrapped(ty)).filter(|&bounds| bounds != Interval::of_type(ty))
}

fn intrinsic(name: &str, operands: &[Value<Interval>], ty: IntegerType) -> Option<Interval> {
    let operand = |value: &Value<Interval>| read(value, signedness(name));
    match (name, operands) {
        // Only the low bit of a byte that is cast to `Bool` is sure to be seen.
        ("bitcast" | "trunc_int" | "sext_int" | "zext_int", [_, value]) => {
            operand(value).filter(|_| ty.bits > 1)
        }
        ("shl_int" | "lshr_int" | "ashr_int", [value, count]) => {
            shifted(name, operand(value)?, read(count, Some(false))?)
        }
        (_, [a]) => unary(name, operand(a)?, ty),
        (_, [a, b]) if a.integer_type == b.integer_type => binary(name, operand(a)?, operand(b)?),
        _ => None,
    }
}

/// Sharper bounds of the operand at `position`, where a test gave `outcome`.
pub fn branch(
    test: Operation,
    operands: &[Value<Interval>],
    position: usize,
    outcome: bool,
) -> Option<Interval> {
    let (Operation::Primitive(name), [_, _]) = (test, operands) else { return None };
    let (own, other) = (&operands[position], &operands[1 - position]);
    let (held, limit) = (read(own, signedness(name))?, read(other, signedness(name))?);
    let gap = if outcome { gap(name)? } else { 1 - gap(name)? };
    let is_lower = (position == 0) == outcome;
    let allowed = if is_lower {
        Interval::new(held.low, limit.high - gap)
    } else {
        Interval::new(limit.low + gap, held.high)
    };
    let before = read(own, None)?;
    allowed.meet(held)?.wrapped(own.integer_type?).meet(before).filter(|&after| after != before)
}

pub fn show(fact: Interval) -> String {
    let end = |n: i128| match [(i64::MIN.into(), "typemin"), (i64::MAX.into(), "typemax")]
        .into_iter()
        .find(|&(end, _): &(i128, _)| (n - end).abs() < 1000)
    {
        Some((end, name)) if n == end => name.to_owned(),
        Some((end, name)) => format!("{name}{:+}", n - end),
        None => n.to_string(),
    };
    format!("{}:{}", end(fact.low), end(fact.high))
}
