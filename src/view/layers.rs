//! One value with each layer off and on, side by side.

use super::{Role, Row, stability_role};
use crate::explore::LayerComparison;
use crate::lattice::{Layers, Switch};
use crate::listing::Reading;

/// The rows of the table besides those of the layers.
pub const LAYER_HEADINGS: usize = 2;

/// Most types fit into this many cells, so that the table keeps still as the cursor moves.
const USUAL_COLUMN: usize = 26;

/// `2 ● partial`, with `gap` between the parts and the name cut to `width` cells.
pub fn light(key: &str, name: &str, is_on: bool, gap: &str, width: usize) -> Row {
    let (role, light) = if is_on { (Role::Good, '●') } else { (Role::Dim, '○') };
    Row::of(Role::Key, format!("{key}{gap}"))
        .and(role, format!("{light}{gap}"))
        .then(Row::of(role, name).clipped(width))
}

/// The table for a typed statement, within `width` cells.
pub fn layer_table(
    readings: &LayerComparison,
    at: usize,
    layers: Layers,
    width: usize,
) -> Vec<Row> {
    let compared = Switch::all().map(|layer| {
        let (off, on) = (value(readings.without(layer, at)), value(readings.with(layer, at)));
        let (sign, on) = match (off == on, layers.has(layer)) {
            (true, true) => (" ", Row::of(Role::Dim, "adds nothing")),
            (true, false) => (" ", Row::of(Role::Dim, "would add nothing")),
            (false, _) => ("→", on),
        };
        (
            light(&layer.key().to_string(), layer.name(), layers.has(layer), " ", width / 4),
            off,
            sign,
            on,
        )
    });
    let dim = |text| Row::of(Role::Dim, text);
    let headings = [
        (Row::default(), dim("off"), " ", dim("on")),
        (Row::of(Role::Plain, "no layers"), value(readings.bare(at)), " ", Row::default()),
    ];
    let table: Vec<_> = headings.into_iter().chain(compared).collect();

    let names = table.iter().map(|row| row.0.width()).max().unwrap_or(0) + 2;
    let room = width.saturating_sub(names + 3);
    let (off, on) = table
        .iter()
        .fold((USUAL_COLUMN, 0), |(off, on), row| (row.1.width().max(off), row.3.width().max(on)));
    let off = off.min((room / 2).max(room.saturating_sub(on)));
    let row = |(name, without, sign, with): (Row, Row, &str, Row)| {
        let row = name.fitted(names).then(without.fitted(off));
        row.and(Role::Changed, format!(" {sign} ")).then(with)
    };
    table.into_iter().map(row).collect()
}

/// What lies beside the value's type, each as the layer that keeps it has it, on or not.
pub fn value_attributes(readings: &LayerComparison, at: usize) -> Row {
    let attribute = |layer: Switch| {
        let reading = readings.with(layer, at).filter(|it| it.is_reached)?;
        let flag = |holds: bool, yes: &str, no: &str| match holds {
            true => Row::of(Role::Remark, yes),
            false => Row::of(Role::Dim, no),
        };
        let name = layer.name();
        let known = match layer {
            Switch::Const | Switch::Partial | Switch::Conditional => return None,
            Switch::Limited => return Some(flag(reading.is_limited, "limited", "not limited")),
            Switch::Undef => {
                return Some(flag(reading.maybe_undefined, "may be undefined", "defined"));
            }
            Switch::Alias => reading.alias.as_ref(),
            Switch::Added(_) => {
                reading.typing.as_ref()?.facts.iter().find(|it| it.0 == name).map(|it| &it.1)
            }
        };
        Some(match known {
            Some(known) => Row::of(Role::Dim, format!("{name} ")).and(Role::Constant, known),
            None => Row::of(Role::Dim, format!("no {name}")),
        })
    };
    Row::joined(Switch::all().filter_map(attribute), " · ")
}

fn value(reading: Option<&Reading>) -> Row {
    let Some(reading) = reading else { return Row::of(Role::Dim, "this call is not made") };
    let value = match &reading.typing {
        _ if !reading.is_reached => Row::of(Role::Dim, "unreached"),
        Some(typing) => Row::of(stability_role(typing.stability), &typing.shown),
        None => Row::of(Role::Dim, "no value"),
    };
    let remarks = reading.remarks.iter().map(|remark| Row::of(Role::Remark, remark.to_string()));
    Row::joined([value].into_iter().chain(remarks), "; ")
}
