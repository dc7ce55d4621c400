//! The user's loops: what each iterates over, what it carries, and how it goes through memory.
//!
//! This reads typed code, so it needs no live Julia. What Julia's code generator made of a loop is
//! added by `explore`, and decides no finding.

mod access;
mod birth;
mod bounds;
mod interchange;
mod lanes;
mod lines;
mod nest;
mod reduction;
mod shape;
mod stride;
mod terms;

pub use access::Path;
pub use birth::{Birth, birth};
pub use bounds::{TupleRead, eachindex, tuple_reads};
pub use interchange::{Caveats, Obstacle, interchange};
pub use lanes::ordered_reductions;
pub use lines::written_place;
pub use nest::Nest;
pub use stride::{Row, Strided, strided};
pub use terms::{Atom, is_base, makes_array, origin};
