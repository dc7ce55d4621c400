//! The values in a type's parameters, as their own `show` methods print them.

use std::rc::Rc;

use crate::types::{Ty, Type, TypeName, Types, Val, Value};

/// A longer text says less than the value's fields do.
const LONGEST_TEXT: usize = 200;

impl Types {
    /// Asks for the text of each value that some type has as a parameter, so that a capture has it.
    pub fn request_shown_values(&self) {
        let params = self.all_types().filter_map(|ty| match *self.get(ty) {
            Type::Value(val) => Some(val),
            _ => None,
        });
        let mut pending: Vec<_> = params.collect();
        while let Some(val) = pending.pop() {
            match self.value(val) {
                Value::Struct { ty, fields } if is_record(self, *ty) => pending.extend(fields),
                _ => _ = self.own_text(val),
            }
        }
    }

    /// `None` for a value that we print as Julia does, and for one whose text is of no use.
    pub(super) fn own_text(&self, val: Val) -> Option<Rc<str>> {
        let has_own = match *self.value(val) {
            Value::Bits { ty, .. } => {
                !matches!(ty, Ty::INT | Ty::BOOL | Ty::CHAR | Ty::FLOAT64)
                    && self.params_of(ty, TypeName::PTR).is_none()
            }
            Value::Struct { ty, .. } => {
                ty != Ty::NOTHING
                    && !is_record(self, ty)
                    && self.definition_of(ty).is_some_and(|it| it.function.is_none())
            }
            _ => false,
        };
        let ask = || self.shown(val).filter(|text| is_usable(text)).map(Rc::from);
        has_own.then(|| self.answers.own_texts.get(val, ask))?
    }
}

fn is_record(types: &Types, ty: Ty) -> bool {
    matches!(types.as_data(ty), Some((TypeName::TUPLE | TypeName::NAMED_TUPLE, _)))
}

/// Whether the text can stand on one line among other parameters, and not be taken for a plain one.
fn is_usable(text: &str) -> bool {
    let is_unsafe = |it: char| {
        it.is_control() || matches!(it, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    let is_paired =
        |[open, close]: [char; 2]| text.matches(open).count() == text.matches(close).count();
    let is_literal = text.starts_with([':', '\''])
        || text.parse::<f64>().is_ok()
        || ["", "true", "false", "nothing"].contains(&text.trim());
    text.len() <= LONGEST_TEXT
        && !text.contains(is_unsafe)
        && [['{', '}'], ['(', ')'], ['[', ']']].into_iter().all(is_paired)
        && !is_literal
}
