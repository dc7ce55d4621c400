//! What a call was measured to cost under Julia's profilers. Never knows about the screen.

mod callees;
mod cost;
mod flame;
mod frame_costs;
mod hottest;
mod record;
mod run;
#[cfg(test)]
mod tests;

pub use callees::{Callee, Method, callee_costs};
pub use cost::{Cost, Weight};
pub use flame::Flame;
pub use frame_costs::{FrameCosts, Way};
pub use hottest::hottest_path;
pub use record::{Frame, Profile, Run, Stop, plain_name};
pub use run::{Progress, run, taken};
