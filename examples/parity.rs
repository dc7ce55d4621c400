//! rlyeh with one more layer, which knows whether an integer is odd.
//!
//!     cargo run --example parity -- show --call '(x -> 2x + 1)(::Int)' --layers +parity

use std::process::ExitCode;

use rlyeh::{Layer, Operation, Rlyeh, Value};

struct Parity;

impl Layer for Parity {
    /// Whether it is odd. Wrap-round never changes the lowest bit.
    type Fact = bool;
    const NAME: &'static str = "parity";
    const KNOWS: &'static str = "whether an integer is odd or even";

    fn join(a: &bool, b: &bool) -> Option<bool> {
        (a == b).then_some(*a)
    }

    fn transfer(
        operation: Operation,
        operands: &[Value<bool>],
        result: &Value<bool>,
    ) -> Option<bool> {
        match (operation, operands) {
            (Operation::Primitive("add_int" | "sub_int"), [a, b]) => Some(a.fact? != b.fact?),
            (Operation::Primitive("mul_int"), [a, b])
                if [a.fact, b.fact].contains(&Some(false)) =>
            {
                Some(false)
            }
            (Operation::Primitive("mul_int"), [a, b]) => Some(a.fact? && b.fact?),
            _ => result.fact,
        }
    }

    fn constant(value: &Value<bool>) -> Option<bool> {
        Some(value.integer? % 2 != 0)
    }

    fn wants_callee(arguments: &[Value<bool>], result: &Value<bool>) -> bool {
        result.integer_type.is_some() && arguments.iter().any(|argument| argument.fact.is_some())
    }

    fn show(is_odd: &bool, _: &dyn Fn(usize) -> String) -> Option<String> {
        Some(if *is_odd { "odd" } else { "even" }.to_owned())
    }
}

fn main() -> ExitCode {
    Rlyeh::new().with_layer::<Parity>().run()
}
