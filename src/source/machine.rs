//! Julia's listings of LLVM IR and native code, as lines that know their source line.

use super::TextLine;

/// `listing` has Julia's comments that name source lines, which stay only under `debug`.
pub fn machine_lines(listing: &str, debug: bool) -> Vec<TextLine> {
    let mut own_depth = None;
    let mut line = 0;
    let mut lines = Vec::new();
    for text in listing.lines() {
        let location = location(text);
        if let Some((depth, Some(number))) = location
            && depth <= *own_depth.get_or_insert(depth)
        {
            line = number;
        }
        if debug || location.is_none() {
            lines.push(TextLine { text: text.to_owned(), line, inserts: Vec::new() });
        }
    }
    lines
}

/// For a comment such as ``; │┌ @ int.jl:87 within `+` ``, its depth of inlining and its line.
fn location(text: &str) -> Option<(usize, Option<u32>)> {
    let comment = text.strip_prefix(';')?;
    let rest = comment.trim_start_matches([' ', '│', '┌', '└']);
    let depth = comment[..comment.len() - rest.len()].chars().filter(|&it| it != ' ').count();
    let Some(origin) = rest.strip_prefix("@ ") else {
        return (rest.is_empty() && depth > 0).then_some((depth, None));
    };
    let origin = origin.split(" within ").next()?;
    Some((depth, origin.rsplit_once(':').and_then(|(_, line)| line.parse().ok())))
}
