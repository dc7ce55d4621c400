//! Small seeded programs that tempt the optimizer: they repeat calls, in and out of loops and
//! `try`s, between writes to objects that may or may not be the same.

pub const PRELUDE: &str = include_str!("generated.jl");

/// In a template, each capital in braces is filled in: `I` an integer, `C` a cell, `H` a holder,
/// `V` a vector, `R` a read that the program repeats, `W` a write, `T` a test, `B` a block.
const READS: &[&str] = &[
    "square({I})",
    "square({I} + {I})",
    "minus({I}, {I})",
    "positive({I})",
    "div(12, {I})",
    "look({C})",
    "look({C})",
    "look_other({C})",
    "look_checked({C})",
    "look_inside({H})",
    "look_shared()",
    "look_counter()",
    "look_gauge()",
    "peek({C})",
    "{C}.n",
    "{C}.m",
    "counter",
    "head({V})",
    "count_of({V})",
    "length({V})",
    "{V}[1]",
    "square(look({C}))",
];
const WRITES: &[&str] = &[
    "bump!({C})",
    "bump!({C})",
    "bump!(Cell({I}, 0))",
    "bump_inside!({H})",
    "bump_inside!(Wrapper({C}))",
    "bump_shared!()",
    "bump_counter!()",
    "bump_gauge!()",
    "bump_and_check!({C})",
    "bump_head!({V})",
    "grow!({V})",
    "shrink!({V})",
    "attach!({H}, {C})",
    "poke!({C}, {I})",
    "({C}.n += 1)",
    "({V}[1] = {I})",
    "(global counter += 1)",
    "CALLBACK[]({C})::Int",
    "say({I})",
];
const INTEGERS: &[&str] = &["n", "k", "k", "x", "y", "2"];
const CELLS: &[&str] =
    &["a", "a", "b", "b", "c", "d", "SHARED", "{H}.cell", "held({H})", "same(a)", "fresh(k)"];
const HOLDERS: &[&str] = &["h", "h", "g", "g", "holding(b)"];
const VECTORS: &[&str] = &["xs", "xs", "ys", "TABLE"];
const TESTS: &[&str] = &["n > 0", "k > 0", "isodd(s)", "isodd({R})", "{C} === {C}"];
const STATEMENTS: &[&str] = &[
    "s = 31s + {R}",
    "s = 31s + {R}",
    "s = 31s + {R}",
    "s = 31s + {R} - 7 * {R}",
    "s = 31s + {R} * {W} + {R}",
    "{W}",
    "{W}",
    "x = {R}",
    "x, y = y, x + 1",
    "c = {C}",
    "g = Holder({C})",
    "{T} && return s",
];
const COMPOUNDS: &[&str] = &[
    "if {T}\n{B}end",
    "if {T}\n{B}else\n{B}end",
    "for _ in 1:n\n{B}end",
    "for _ in 1:n\ns = 31s + {R}\n{B}end",
    "for _ in 1:n\ns += countdown(n - 1)\n{B}end",
    "for i in 1:2\n{B}{T} && break\ny += i\n{B}end",
    "let i = 0\nwhile (i += 1) <= n\n{T} && continue\n{B}end\nend",
    "try\n{B}catch\n{B}end",
    "try\n{B}s += positive(k)\n{B}catch\ns = 31s + {R}\nend",
    "try\n{B}catch e\ne isa DomainError || rethrow()\n{B}end",
    "try\n{B}finally\n{B}end",
];
const DEEPEST_BLOCK: usize = 3;

pub struct Program {
    pub definition: String,
    pub call: String,
}

pub fn program(seed: u64) -> Program {
    let mut writer = Writer { state: seed, reads: Vec::new() };
    writer.reads = (0..3).map(|_| writer.one_of(READS, 0)).collect();
    let (cell, body) = (writer.one_of(&["a", "b", "Cell(k, 1)"], 0), writer.fill("{B}{B}", 0));
    let result = writer.one_of(&["s", "(s, x, y)", "(s + {R}, c)", "(s, d, g)"], 0);
    let definition = format!(
        "function f{seed}(a, b, h, xs, ys, n, k)\n\
         s, x, y, c, d = 0, 1, k, {cell}, fresh(n)\ng = Holder(c)\n{body}return {result}\nend\n"
    );
    let (sharing, n, k) = (writer.below(64), writer.below(4), writer.below(5) as i64 - 1);
    Program { definition, call: format!("f{seed}(objects({sharing})..., {n}, {k})") }
}

struct Writer {
    state: u64,
    reads: Vec<String>,
}

impl Writer {
    /// SplitMix64.
    fn below(&mut self, bound: usize) -> usize {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.state ^ self.state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ mixed >> 31) % bound as u64) as usize
    }

    fn one_of(&mut self, templates: &[&str], depth: usize) -> String {
        let template = templates[self.below(templates.len())];
        self.fill(template, depth)
    }

    fn fill(&mut self, template: &str, depth: usize) -> String {
        let Some((before, rest)) = template.split_once('{') else { return template.to_owned() };
        let filling = match &rest[..1] {
            "I" => self.one_of(INTEGERS, depth),
            "C" => self.one_of(CELLS, depth),
            "H" => self.one_of(HOLDERS, depth),
            "V" => self.one_of(VECTORS, depth),
            "W" => self.one_of(WRITES, depth),
            "T" => self.one_of(TESTS, depth),
            "B" => (0..=self.below(3)).map(|_| self.statement(depth + 1) + "\n").collect(),
            _ => {
                let chosen = self.below(self.reads.len());
                self.reads[chosen].clone()
            }
        };
        format!("{before}{filling}{}", self.fill(&rest[2..], depth))
    }

    fn statement(&mut self, depth: usize) -> String {
        let is_compound = depth < DEEPEST_BLOCK && self.below(depth + 2) == 0;
        self.one_of(if is_compound { COMPOUNDS } else { STATEMENTS }, depth)
    }
}
