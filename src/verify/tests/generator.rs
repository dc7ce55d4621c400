//! Small seeded programs that tempt the optimizer: they repeat calls, in and out of loops and
//! `try`s, between writes to memory that may or may not be the same.

pub const PRELUDE: &str = include_str!("../../../tests/programs/verify/generated.jl");

/// Reads, and writes that may change what they find. A program takes most of both from one theme,
/// so that they meet.
///
/// In a template, each capital in braces is filled in. `R` is a read that the program repeats, `W` a
/// write and `B` a block; `Writer::fill` lists the rest.
struct Theme {
    reads: &'static [&'static str],
    writes: &'static [&'static str],
}

const OBJECTS: Theme = Theme {
    reads: &[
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
    ],
    writes: &[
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
    ],
};
const SPLATS: Theme = Theme {
    reads: &[
        "digest(Tuple({U}))",
        "digest(({U}..., {I}))",
        "digest(snapshot({U}))",
        "digest(snapshot(buffer))",
        "length(({U}...,))",
        "summed({U})",
        "+({I}, {U}...)",
        "counted({U}..., {U}...)",
        "sizeof({U})",
        "bytes_in({U})",
        "look(({C}, cells...)[end])",
    ],
    writes: &[
        "({U}[1] += 1)",
        "({U}[1] += 1)",
        "bump_head!({U})",
        "bump_head!(buffer)",
        "grow!({V})",
        "shrink!({V})",
        "bump!(snapshot(cells)[1])",
        "(cells[1] = {C}).n",
    ],
};
const VIEWS: Theme = Theme {
    reads: &["{X}[1] % Int", "head({X}) % Int", "head({U})", "{U}[1]", "sum({X}) % Int"],
    writes: &["({X}[1] ⊻= 0x03) % Int", "flip_head!({X})", "bump_head!({U})", "({U}[1] += 1)"],
};
const POINTERS: Theme = Theme {
    reads: &[
        "{K}.n",
        "look({K})",
        "look_shared()",
        "{A}[1] % Int",
        "head({A}) % Int",
        "unsafe_load({P})",
        "look_at({P})",
        "digest(snapshot(ws))",
        "head(own)",
        "own[1]",
        "Int(same_bytes({P}, {P}))",
    ],
    writes: &[
        "({A}[1] ⊻= 0x03) % Int",
        "flip_head!({A})",
        "flip_head!({A})",
        "({K}.n += 1)",
        "bump!({K})",
        "bump_at!({P})",
        "(unsafe_store!({P}, {I}); 0)",
        "(own[1] += 1)",
        "(unsafe_copyto!({P}, {P}, 1); 0)",
        "set_byte!({P}, {I})",
        "bump_lost!(own)",
    ],
};
const STRINGS: Theme = Theme {
    reads: &[
        "Int(codeunit({S}, 1))",
        "initial({S})",
        "count_of({S})",
        "Int({S} == \"abc\")",
        "Int({S} < {S})",
        "hashed({S})",
        "initial({S} * {S})",
        "initial(SubString({S}, 1))",
        "Int(startswith({S}, 'a'))",
        "Int(startswith({S}, \"ab\"))",
        "Int(occursin(\"ab\", {S}))",
        "initial(uppercase({S}))",
        "parsed({S})",
        "find(NAMES, {S})",
        "initial(spelled!(blank(), {I})) - initial(spelled!(blank(), 5))",
    ],
    writes: &[
        "flip_head!(bytes)",
        "Int(bytes[1] ⊻= 0x03)",
        "flip_head!(bytes_of(text))",
        "flip_at!(pointer(text))",
        "say({I})",
    ],
};
const DICTIONARIES: Theme = Theme {
    reads: &[
        "get({D}, {I}, 0)",
        "find({D}, {I})",
        "{D}[{I}]",
        "Int(haskey({D}, {I}))",
        "length({D})",
        "sum(values({D}))",
        "find(NAMES, string({I}))",
        "counted({D}...)",
    ],
    writes: &[
        "({D}[{I}] = {I})",
        "enter!({D}, {I})",
        "enter!(NAMES, string({I}))",
        "get!({D}, {I}, 5)",
        "pop!({D}, {I}, 0)",
        "double_all!({D})",
    ],
};
const ALGEBRA: Theme = Theme {
    reads: &[
        "whole(dot({E}, {E}))",
        "whole(norm({E}))",
        "whole(BLAS.nrm2({E}))",
        "whole(BLAS.asum({E}))",
        "whole(det(mat))",
        "whole(median({E}))",
        "whole(mean({E}))",
        "whole(inv(mat)[1])",
        "whole((mat * mat)[2])",
        "whole(sort({E})[1])",
        "whole(head({E}))",
    ],
    writes: &[
        "whole(BLAS.scal!(4, -1.0, {E}, 1)[1])",
        "whole(BLAS.axpy!(1.0, [1.0, 0.0, 2.0, 1.0], {E})[1])",
        "whole(LAPACK.getrf!(mat)[1][1])",
        "whole(LAPACK.getrf!(copy(mat))[1][1])",
        "whole(mul!(mat, [1.0 2.0; 0.0 1.0], copy(mat))[1])",
        "whole(copyto!({E}, 1, {E}, 3, 2)[1])",
        "whole(median!({E}))",
        "whole(reverse!({E})[1])",
        "whole({E}[1] += 1)",
    ],
};
/// `p` and `q` hold fresh results, to be read, compared or written later.
const COPIES: Theme = Theme {
    reads: &[
        "head({F})",
        "head({F})",
        "{F}[end]",
        "head({F}) + head(p)",
        "(q = p; p = {F}; head(q))",
        "(p = {F}; q = {F}; {Q})",
        "(q = p; p = {F}; {Q})",
        "(q = {F}; {Q})",
        "head(wrapped({F})[])",
        "look(fresh({I}))",
    ],
    writes: &[
        "bump_head!(p)",
        "bump_head!(q)",
        "bump_head!({F})",
        "bump_head!({U})",
        "bump_head!({U})",
        "bump_head!(wrapped(p)[])",
        "bump_lost!(p)",
        "length((SHELF[] = {F};))",
        "bump_head!(SHELF[])",
        "bump!({C})",
    ],
};
const MESSAGES: Theme = Theme {
    reads: &[
        "worded({C})",
        "worded({C})",
        "worded_all({V})",
        "look({C})",
        "look_shared()",
        "{C}.n",
    ],
    writes: &[
        "loudly({C}, {I})",
        "loudly({C}, {I})",
        "(try loudly({C}, 0) catch; 0 end)",
        "noisily({I})",
        "bump_in_message!({C}, {I})",
        "bump!({C})",
        "bump_head!({V})",
    ],
};
const THEMES: &[Theme] = &[
    OBJECTS,
    OBJECTS,
    SPLATS,
    VIEWS,
    POINTERS,
    STRINGS,
    DICTIONARIES,
    ALGEBRA,
    COPIES,
    COPIES,
    MESSAGES,
];

const INTEGERS: &[&str] = &["n", "k", "k", "x", "y", "2"];
const CELLS: &[&str] =
    &["a", "a", "b", "b", "c", "d", "SHARED", "{H}.cell", "held({H})", "same(a)", "fresh(k)"];
const HOLDERS: &[&str] = &["h", "h", "g", "g", "holding(b)"];
const VECTORS: &[&str] = &["xs", "xs", "ys", "TABLE"];
/// Not `TABLE`: Julia's compiler splats or measures a constant only once, unlike its interpreter.
const SPLATTED: &[&str] = &["xs", "xs", "ys", "zs", "own"];
const WINDOWS: &[&str] =
    &["window", "window", "view({U}, 1:1)", "view({U}, :)", "reinterpret(UInt, {U})"];
/// What has its address taken must outlive the call's body, and never move.
const KEPT: &[&str] = &["a", "a", "b", "d", "SHARED"];
const OVERLAYS: &[&str] = &["ws", "ws", "w", "w", "zs", "over(Int, {P})", "over(UInt8, {P})"];
const ADDRESSES: &[&str] =
    &["address({K})", "address({K})", "pointer(zs)", "pointer(ws)", "pointer(own)", "lost(own)"];
const REALS: &[&str] = &["fs", "fs", "gs", "vec(mat)", "copy(fs)"];
/// A program makes all its fresh results in one of these ways, so that they can merge.
const MAKERS: &[&str] = &["copied({U})", "copied({U})", "sort({U})", "reverse({U})", "pair({I})"];
const IDENTITIES: &[&str] = &[
    "Int(p === q)",
    "Int(alike(p, q))",
    "Int(alike((p, 1), (q, 1)))",
    "Int(alike(wrapped(p)[], q))",
    "Int(Base.mightalias(p, q))",
    "Int(pointer(p) == pointer(q))",
    "Int(lost(p) == lost(q))",
    "Int(objectid(p) == objectid(q))",
    "Int(p == q)",
];
const TEXTS: &[&str] = &["text", "text", "text", "\"bbc\"", "string({I})"];
const TABLES: &[&str] = &["table", "table", "other", "COUNTS"];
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
    let mut writer =
        Writer { state: seed, theme: &OBJECTS, reads: Vec::new(), maker: String::new() };
    writer.theme = writer.any_theme();
    writer.maker = writer.one_of(MAKERS, 0);
    for _ in 0..3 {
        let theme = writer.likely_theme();
        let read = writer.one_of(theme.reads, 0);
        writer.reads.push(read);
    }
    let cell = writer.one_of(&["a", "b", "Cell(k, 1)"], 0);
    let overlay = writer.one_of(&["ws", "over(Int, {P})", "over(UInt16, {P})"], 0);
    let body = writer.fill("{B}{B}", 0);
    let result = writer.one_of(&["s", "(s, x, y)", "(s + {R}, c)", "(s, d, g)"], 0);
    let definition = format!(
        "function f{seed}(a, b, h, xs, ys, zs, ws, window, buffer, cells, text, bytes, table, other, reals, n, k)\n\
         s, x, y, c, d, own = 0, 1, k, {cell}, fresh(n), [n, k]\ng = Holder(c)\n\
         (fs, gs, mat), p, q = reals, [1], [2]\nGC.@preserve d own begin\nw = {overlay}\n{body}return {result}\nend\nend\n"
    );
    let (sharing, n, k) = (writer.below(1 << 14), writer.below(4), writer.below(5) as i64 - 1);
    Program { definition, call: format!("f{seed}(objects({sharing})..., {n}, {k})") }
}

struct Writer {
    state: u64,
    theme: &'static Theme,
    reads: Vec<String>,
    maker: String,
}

impl Writer {
    fn any_theme(&mut self) -> &'static Theme {
        &THEMES[self.below(THEMES.len())]
    }

    fn likely_theme(&mut self) -> &'static Theme {
        if self.below(5) == 0 { self.any_theme() } else { self.theme }
    }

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
            "U" => self.one_of(SPLATTED, depth),
            "X" => self.one_of(WINDOWS, depth),
            "K" => self.one_of(KEPT, depth),
            "A" => self.one_of(OVERLAYS, depth),
            "P" => self.one_of(ADDRESSES, depth),
            "S" => self.one_of(TEXTS, depth),
            "D" => self.one_of(TABLES, depth),
            "E" => self.one_of(REALS, depth),
            "F" => self.maker.clone(),
            "Q" => self.one_of(IDENTITIES, depth),
            "W" => {
                let theme = self.likely_theme();
                self.one_of(theme.writes, depth)
            }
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
