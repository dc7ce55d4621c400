//! Which objects LLVM must leave on the heap, and why.
//!
//! LLVM keeps an object on the stack, or takes it apart, if its address is only used to load and
//! store. Any other use lets it escape. Each value has two nodes: itself, and what it holds. An
//! escape spreads backwards, to what a value is a view of and to what was stored in it. That visits
//! each use once, and tells any number of sites apart.

use std::collections::VecDeque;

use crate::infer::Analysis;
use crate::ir::{Builtin, Op};
use crate::opt::function::{Function, Id, Kind, Value};
use crate::opt::handlers::Handlers;
use crate::types::{Shape, TypeName};

/// What a statement does with an object.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Escape {
    /// It stores the object, in something that escapes in turn or is not made here.
    Stored,
    Returned,
    /// It passes the object to a call that is not inlined.
    Passed,
    /// It joins the object with those from other branches or turns of a loop.
    Merged,
    /// It uses the object in a `catch`, or after one.
    Handled,
    /// It takes the address of an object that holds others.
    Addressed,
}

/// For each node that escapes, the instruction that is to blame, and the node that it leads on to.
pub struct Escapes(Vec<Option<Link>>);

#[derive(Clone, Copy)]
struct Link {
    user: Id,
    /// `None` where the value is only seen under another name.
    how: Option<Escape>,
    next: Option<usize>,
}

fn itself(id: Id) -> usize {
    2 * id.index()
}

fn contents(id: Id) -> usize {
    2 * id.index() + 1
}

impl Escapes {
    pub fn of(analysis: &Analysis, code: &Function, is_live: &[bool]) -> Self {
        let count = 2 * code.instructions.len();
        let mut graph = Graph { code, implies: vec![Vec::new(); count], leaks: Vec::new() };
        let (handlers, mut blocks) = (Handlers::of(code), vec![0; code.instructions.len()]);
        code.code().for_each(|(block, id)| blocks[id.index()] = block);
        for (block, id) in code.code().filter(|&(block, _)| is_live[block]) {
            for used in code.used(id).filter(|it| handlers.lie_between(blocks[it.index()], block)) {
                graph.leak(Value::Result(used), id, Escape::Handled);
            }
            graph.implies[itself(id)].push((contents(id), id, None));
            graph.add(analysis, id);
        }
        // An escape on the way to an error tells the user least, so those come last.
        graph.leaks.sort_by_key(|leak| code[leak.1.user].result.is_bottom());
        let mut links = vec![None; count];
        for leak in graph.leaks {
            let mut pending = VecDeque::from([leak]);
            while let Some((node, link)) = pending.pop_front() {
                if links[node].is_none() {
                    links[node] = Some(link);
                    let onward = |&(to, user, how)| (to, Link { user, how, next: Some(node) });
                    pending.extend(graph.implies[node].iter().map(onward));
                }
            }
        }
        Self(links)
    }

    /// The instructions by which an object escapes; `None` if it does not.
    pub fn chain(&self, object: Id) -> Option<impl Iterator<Item = (Id, Escape)>> {
        let links = std::iter::successors(Some(self.0[itself(object)]?), |it| self.0[it.next?]);
        Some(links.filter_map(|link| Some((link.user, link.how?))))
    }

    /// Whether what is stored in a value may escape.
    pub fn leaks_contents(&self, code: &Function, holder: Value) -> bool {
        local(code, holder).is_none_or(|holder| self.0[contents(holder)].is_some())
    }
}

struct Graph<'a> {
    code: &'a Function,
    /// For each node, those that escape if it does.
    implies: Vec<Vec<(usize, Id, Option<Escape>)>>,
    leaks: Vec<(usize, Link)>,
}

impl Graph<'_> {
    fn add(&mut self, analysis: &Analysis, id: Id) {
        use Builtin::*;
        let (code, types) = (self.code, &analysis.world.types);
        let (instruction, operands) = (&code[id], code.operands(id));
        let is_concrete = |value| types.is_concrete(code.elem(analysis, value).ty());
        let is_built_in_place = types.is_concrete(instruction.result.ty());
        let builtin = instruction.builtin();
        match (instruction.kind, builtin, operands) {
            (Kind::Pi, _, &[source]) | (_, Some(TypeAssert | MemoryRefNew), &[source, ..]) => {
                for node in [itself, contents] {
                    self.edge(node(id), source.id().map(node), id, None);
                }
            }
            (Kind::New, ..) | (_, Some(Tuple), _) if is_built_in_place => {
                operands.iter().for_each(|&field| self.store(Value::Result(id), field, id));
            }
            (_, Some(SetField), &[holder, name, value, ..])
                if is_concrete(holder) && code.known(analysis, name).is_some() =>
            {
                self.store(holder, value, id);
            }
            (_, Some(MemoryRefSet), &[holder, value, ..]) => self.store(holder, value, id),
            (_, Some(GetField | MemoryRefGet), &[holder, ..]) if is_concrete(holder) => {
                // A buffer's address or its `Memory` leads back to the buffer itself.
                let is_buffer = types.shape_of(code.elem(analysis, holder).ty()).is_some()
                    && builtin == Some(GetField)
                    && is_memory(analysis, code, holder);
                let node = if is_buffer { itself } else { contents };
                if is_buffer && types.params_of(instruction.result.ty(), TypeName::PTR).is_some() {
                    self.leak(holder, id, Escape::Addressed);
                } else if !types.is_bits(instruction.result.ty()) {
                    self.edge(itself(id), holder.id().map(node), id, None);
                    self.edge(contents(id), holder.id().map(contents), id, None);
                }
            }
            (_, Some(Isa | TypeOf | SizeOf | FieldCount | IsDefined | MemoryRefOffset), _) => {}
            (_, Some(MemoryRefIsAssigned), _) | (Kind::Branch(_), ..) => {}
            (Kind::Lowered(op), ..) => match &code[op] {
                Op::PreserveBegin(_) | Op::PreserveEnd(_) => {}
                Op::Foreign(foreign) => {
                    let is_address =
                        foreign.name.is_some_and(|it| types.text(it) == "jl_value_ptr");
                    for &argument in operands.iter().skip(1).take(foreign.parameter_types.len()) {
                        let ty = code.elem(analysis, argument).ty();
                        let is_plain = types.shape_of(ty) == Some(Shape::Mutable)
                            && types.is_concrete(ty)
                            && !is_memory(analysis, code, argument)
                            && types.field_types(ty).iter().all(|&it| types.is_bits(it));
                        match is_address {
                            true if is_plain => {}
                            true => self.leak(argument, id, Escape::Addressed),
                            false => self.leak(argument, id, Escape::Passed),
                        }
                    }
                }
                _ => operands.iter().for_each(|&it| self.leak(it, id, Escape::Passed)),
            },
            (kind, ..) => {
                let how = match (kind, builtin) {
                    (Kind::Return, _) => Escape::Returned,
                    (Kind::Phi(_) | Kind::PhiC | Kind::Upsilon, _) | (_, Some(IfElse)) => {
                        Escape::Merged
                    }
                    (Kind::New, _) | (_, Some(Tuple | SetField | SetGlobal | ArraySet)) => {
                        Escape::Stored
                    }
                    _ => Escape::Passed,
                };
                operands.iter().for_each(|&it| self.leak(it, id, how));
            }
        }
    }

    fn store(&mut self, holder: Value, value: Value, user: Id) {
        match local(self.code, holder) {
            Some(holder) => {
                self.edge(contents(holder), value.id().map(itself), user, Some(Escape::Stored))
            }
            None => self.leak(value, user, Escape::Stored),
        }
    }

    fn edge(&mut self, from: usize, to: Option<usize>, user: Id, how: Option<Escape>) {
        self.implies[from].extend(to.map(|to| (to, user, how)));
    }

    fn leak(&mut self, value: Value, user: Id, how: Escape) {
        self.leaks
            .extend(value.id().map(|id| (itself(id), Link { user, how: Some(how), next: None })));
    }
}

/// The instruction of this code that makes an object, if one surely does.
fn local(code: &Function, value: Value) -> Option<Id> {
    let id = code.source(value).id()?;
    let is_made = matches!(code[id].kind, Kind::New) || code[id].builtin() == Some(Builtin::Tuple);
    is_made.then_some(id)
}

fn is_memory(analysis: &Analysis, code: &Function, value: Value) -> bool {
    let name = analysis.world.types.as_data(code.elem(analysis, value).ty()).map(|it| it.0);
    matches!(name, Some(TypeName::GENERIC_MEMORY | TypeName::GENERIC_MEMORY_REF))
}
