//! The source of a method, as Julia's parser sees it.

use super::reader::Reader;
use super::syntax::Items;
use crate::world::{MethodId, ParsedSource, SyntaxNode};

impl Reader {
    /// A capture keeps it only for the user's own methods.
    pub fn syntax(&self, MethodId(number): MethodId, is_users: bool) -> Option<ParsedSource> {
        let node = |items: &mut Items| {
            let (kind, flags) = (items.string()?, items.number()?);
            let (start, end, child_count) = (items.number()?, items.number()?, items.number()?);
            Ok(SyntaxNode { kind, flags, start, end, child_count })
        };
        let read = |items: &mut Items| {
            let (first_line, text) = (items.number()?, items.string()?);
            Ok(ParsedSource { first_line, text, nodes: items.all(node)? })
        };
        let request = format!("syntax {number}");
        if is_users { self.ask(&request, read) } else { self.perform(&request, read) }
    }
}
