//! Keys, drawing and themes. Never knows about the lattice's internals.
#![allow(unused_variables)]
pub type Keys = String;
pub type Size = String;
pub struct Session {
    pub input: crate::explore::Input,
    pub calls: Vec<String>,
    pub layers: crate::lattice::Layers,
    pub wants_reference: bool,
}
pub fn explore(session: Session, theme: &str) -> anyhow::Result<()> {
    todo!()
}
pub fn render(session: Session, keys: &Keys, size: Size) -> anyhow::Result<String> {
    todo!()
}
