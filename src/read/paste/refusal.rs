//! Says what a text is, when it holds no listing.

const LLVM_WORDS: &str = "add sub mul sdiv udiv srem urem fadd fsub fmul fdiv fneg and or xor shl \
    lshr ashr icmp fcmp load alloca getelementptr call tail phi select bitcast zext sext trunc \
    sitofp fptosi inttoptr ptrtoint addrspacecast extractvalue insertvalue extractelement \
    insertelement shufflevector";

/// Whether what follows `%1 = ` is an instruction of LLVM's.
pub fn is_llvm(text: &str) -> bool {
    text.split_once(' ').is_some_and(|(word, _)| LLVM_WORDS.split(' ').any(|known| known == word))
}

type Sign = (fn(&str) -> bool, &'static str);

const SIGNS: [Sign; 7] = [
    (
        |line| {
            (line.starts_with("define ") && line.contains('@'))
                || line.starts_with("; ModuleID")
                || (line.starts_with('%') && line.split_once(" = ").is_some_and(|it| is_llvm(it.1)))
        },
        "is LLVM IR, as @code_llvm prints it",
    ),
    (
        |line| {
            line == ".text" || [".section", ".globl", "pushq"].iter().any(|it| line.starts_with(it))
        },
        "is assembly, as @code_native prints it",
    ),
    (
        |line| {
            ["â”", "Γö", "Ôö", "‚î"].iter().any(|garbled| line.contains(garbled))
                || (line.starts_with("1 ?") && line.contains('%'))
        },
        "has a gutter that was garbled by a wrong encoding; save it as UTF-8",
    ),
    (
        |line| line == "Variables:" || line.starts_with("CodeInfo(:(begin"),
        "is in the layout of Julia 0.6 or older",
    ),
    (
        |line| {
            line.ends_with("CodeInfo(")
                || line.starts_with("Body::")
                || line.starts_with("MethodInstance for ")
        },
        "starts a listing, but none of its statements follow",
    ),
    (
        |line| line.starts_with("Select a call to descend"),
        "is Cthulhu's menu under its view of the source; press T there for the typed code",
    ),
    (
        |line| ["function ", "using ", "module ", "struct "].iter().any(|it| line.starts_with(it)),
        "looks like Julia source; to run a program, give a --call, or a name that ends in .jl",
    ),
];

pub fn refusal(text: &str) -> String {
    const WANTED: &str =
        "rlyeh reads what @code_typed, @code_warntype, @code_lowered and Cthulhu print";
    if let Some(at) = text.find('\0') {
        let line = 1 + text[..at].matches('\n').count();
        return format!(
            "it is a binary file, or UTF-16 without a byte-order mark: line {line} has a zero byte"
        );
    }
    if text.trim().is_empty() {
        return "it is empty".to_owned();
    }
    let mut best = (SIGNS.len(), 0);
    for (line, number) in text.lines().zip(1u32..) {
        let line = line.trim_start_matches([' ', '\t', '>']).trim_end();
        best = SIGNS[..best.0].iter().position(|sign| sign.0(line)).map_or(best, |it| (it, number));
    }
    match SIGNS.get(best.0) {
        Some((_, cause)) => format!("line {} {cause}\n{WANTED}", best.1),
        None if text.contains('\u{fffd}') => {
            "it is a binary file, or text that is not UTF-8".into()
        }
        None => format!("it holds no listing of Julia IR, and is no capture\n{WANTED}"),
    }
}
