//! Values as text.

use super::spelling::{escape_bytes, identifier, is_identifier, is_operator};
use super::{Style, Writer};
use crate::types::{Module, Shape, Ty, TypeName, Val, Value};

/// For a reader, a value is cut short once the text is about this long.
const LONGEST_VALUE: usize = 80;

/// A finite float from its shortest digits, given as Rust's `{:e}` writes them.
fn decimal(scientific: &str, marker: char) -> String {
    let (mantissa, exponent) = scientific.split_once('e').unwrap_or((scientific, "0"));
    let pointed = |text: &str| if text.contains('.') { text.into() } else { format!("{text}.0") };
    match (exponent.parse(), scientific.parse::<f64>()) {
        (Ok(-4..=5), Ok(number)) => {
            pointed(&number.to_string()) + if marker == 'f' { "f0" } else { "" }
        }
        _ => format!("{}{marker}{exponent}", pointed(mantissa)),
    }
}

impl Writer<'_> {
    fn is_full(&self, start: usize) -> bool {
        !self.is_exact() && self.out.len() > start + LONGEST_VALUE
    }

    pub(super) fn value(&mut self, val: Val) {
        self.value_from(val, self.out.len());
    }

    /// A value that is the parameter at some position of a type. If its own `show` prints it like
    /// another that has stood there, it is spelled out, so that the two types look different.
    pub(super) fn parameter(&mut self, val: Val, owner: TypeName, position: usize) {
        let (start, outside) = (self.out.len(), self.wants_own_texts);
        let own_texts = self.own_texts;
        self.wants_own_texts = matches!(self.style, Style::Repl | Style::Code(_));
        self.value(val);
        if self.own_texts > own_texts {
            let key = (owner, position, self.out[start..].to_owned());
            self.is_unwritable = true;
            if self.types.answers.text_holders.get(key, || val) != val {
                self.out.truncate(start);
                self.wants_own_texts = false;
                self.value(val);
            }
        }
        self.wants_own_texts = outside;
    }

    /// `start` is where the outermost value began.
    fn value_from(&mut self, val: Val, start: usize) {
        let types = self.types;
        if let Some(text) = self.wants_own_texts.then(|| types.own_text(val)).flatten() {
            self.own_texts += 1;
            return self.put(&text);
        }
        match *types.value(val) {
            Value::Type(ty) => self.ty(ty),
            Value::Bits { ty, bits } => self.bits(ty, bits),
            Value::Struct { ty, ref fields } => self.structure(ty, fields, start),
            Value::Symbol(sym) => {
                let name = types.text(sym);
                if is_identifier(name) {
                    self.put(&format!(":{name}"));
                } else if is_operator(name) {
                    self.put(&format!(":({name})"));
                } else {
                    self.core("Symbol(");
                    self.string(name.as_bytes(), start);
                    self.put(")");
                }
            }
            Value::String(ref bytes) => self.string(bytes, start),
            Value::Svec(ref items) => {
                self.core("svec");
                self.arguments(items, start, ")");
            }
            Value::Module(Module(path)) => {
                let parts: Vec<_> = types.text(path).split('.').map(identifier).collect();
                self.put(&parts.join("."));
            }
            Value::TypeName(name) => {
                self.put("typename(");
                self.type_name(name);
                self.put(")");
            }
            Value::Intrinsic(name) => {
                self.put(if self.is_exact() { "Core.Intrinsics." } else { "" });
                self.put(types.text(name));
            }
            Value::Opaque { ty, .. } => {
                self.ty(ty);
                self.put("(…)");
            }
        }
    }

    fn string(&mut self, bytes: &[u8], start: usize) {
        self.put("\"");
        for piece in escape_bytes(bytes, '"') {
            if self.is_full(start) {
                self.put("…");
                break;
            }
            self.put(&piece);
        }
        self.put("\"");
    }

    fn arguments(&mut self, items: &[Val], start: usize, closing: &str) {
        self.put("(");
        self.items(items.len(), start, |writer, index| writer.value_from(items[index], start));
        self.put(closing);
    }

    fn items(&mut self, count: usize, start: usize, write: impl Fn(&mut Self, usize)) {
        for index in 0..count {
            self.put(if index > 0 { ", " } else { "" });
            if self.is_full(start) {
                return self.put("…");
            }
            write(self, index);
        }
    }

    fn structure(&mut self, ty: Ty, fields: &[Val], start: usize) {
        let types = self.types;
        let Some((name, params)) = types.as_data(ty) else { return };
        let parts = types.name_parts(name);
        let closing = if fields.len() == 1 { ",)" } else { ")" };
        if ty == Ty::NOTHING {
            self.core("nothing");
        } else if name == TypeName::TUPLE {
            self.arguments(fields, start, closing);
        } else if name == TypeName::NAMED_TUPLE && !fields.is_empty() {
            self.put("(");
            self.items(fields.len().min(types.field_names(ty).len()), start, |writer, index| {
                writer.put(&identifier(types.text(types.field_names(ty)[index])));
                writer.put(" = ");
                writer.value_from(fields[index], start);
            });
            self.put(closing);
        } else if let Some(function) = types.definition(name).function
            && function.is_global
            && params.is_empty()
        {
            self.global(name, function.name);
        } else if self.is_exact() {
            // A struct need not have the constructor that it would get by default.
            self.put("Core.eval(Core, Core.Expr(:new, ");
            self.ty(ty);
            for &field in fields {
                self.put(", Core.QuoteNode(");
                self.value(field);
                self.put(")");
            }
            self.put("))");
        } else if let (Module::BASE, "UnitRange", &[first, last]) =
            (parts.module, types.text(parts.name), fields)
        {
            self.value_from(first, start);
            self.put(":");
            self.value_from(last, start);
        } else if (parts.module, types.text(parts.name)) == (Module::BASE, "Missing") {
            self.put("missing");
        } else {
            self.ty(ty);
            self.arguments(fields, start, ")");
        }
    }

    fn bits(&mut self, ty: Ty, bits: u128) {
        let bytes = match self.types.as_data(ty).map(|data| self.types.definition(data.0).shape) {
            Some(Shape::Primitive { bytes }) => bytes.clamp(1, 16) as usize,
            _ => 8,
        };
        let hex = format!("0x{bits:0width$x}", width = 2 * bytes);
        let unused = 128 - 8 * bytes;
        let text = match ty {
            Ty::BOOL => (bits != 0).to_string(),
            Ty::INT => (bits as i64).to_string(),
            Ty::UINT8 | Ty::UINT16 | Ty::UINT32 | Ty::UINT64 | Ty::UINT128 => hex,
            _ if self.is_exact() => {
                self.put("Core.Intrinsics.bitcast(");
                self.ty(ty);
                format!(", {hex})")
            }
            Ty::INT8 | Ty::INT16 | Ty::INT32 | Ty::INT128 => {
                ((bits as i128) << unused >> unused).to_string()
            }
            Ty::FLOAT64 => {
                let number = f64::from_bits(bits as u64);
                special(number, "").unwrap_or_else(|| decimal(&format!("{number:e}"), 'e'))
            }
            Ty::FLOAT32 => {
                let number = f32::from_bits(bits as u32);
                special(number.into(), "32").unwrap_or_else(|| decimal(&format!("{number:e}"), 'f'))
            }
            Ty::FLOAT16 => half(bits as u16),
            Ty::CHAR => {
                let length = 4 - ((bits as u32).trailing_zeros() as usize / 8).min(3);
                let encoded = &(bits as u32).to_be_bytes()[..length];
                format!("'{}'", escape_bytes(encoded, '\'').collect::<String>())
            }
            _ => {
                self.ty(ty);
                let is_address = bits != 0 && self.types.params_of(ty, TypeName::PTR).is_some();
                if is_address { "(…)".into() } else { format!("({hex})") }
            }
        };
        self.put(&text);
    }
}

fn special(number: f64, suffix: &str) -> Option<String> {
    let name = if number.is_nan() {
        "NaN"
    } else if number < 0.0 {
        "-Inf"
    } else {
        "Inf"
    };
    (!number.is_finite()).then(|| format!("{name}{suffix}"))
}

/// A `Float16`, with the fewest digits that tell it from its neighbours.
fn half(bits: u16) -> String {
    let (exponent, fraction) = (i32::from(bits >> 10 & 0x1f), f64::from(bits & 0x3ff));
    let step = 2f64.powi(exponent.max(1) - 25);
    let magnitude = match exponent {
        0 => fraction * step,
        31 if fraction == 0.0 => f64::INFINITY,
        31 => f64::NAN,
        _ => (1024.0 + fraction) * step,
    };
    let number = if bits >> 15 == 1 { -magnitude } else { magnitude };
    special(number, "16").unwrap_or_else(|| {
        let margin = if fraction == 0.0 { step / 4.0 } else { step / 2.0 };
        let is_near =
            |text: &String| text.parse().is_ok_and(|it: f64| (it - number).abs() < margin);
        let shortest = (0..5).map(|digits| format!("{number:.digits$e}")).find(is_near);
        format!("Float16({})", decimal(&shortest.unwrap_or_else(|| format!("{number:e}")), 'e'))
    })
}
