//! A drawn screen as plain text, as text with a terminal's colour codes, or as an SVG image.

use std::fmt::Write;

use clap::ValueEnum;
use ratatui::buffer::{Buffer, Cell};
use ratatui::style::{Color, Modifier};
use unicode_width::UnicodeWidthStr;

/// The size of a cell and of its font in an image, and the border around all cells, in pixels.
const CELL: (usize, usize) = (9, 18);
const FONT_SIZE: usize = 15;
const BORDER: usize = 8;
const FONTS: &str = "'DejaVu Sans Mono',Menlo,Consolas,monospace";

/// Each with its code on a terminal and its attribute in an image.
const MODIFIERS: [(Modifier, u8, &str); 4] = [
    (Modifier::BOLD, 1, r#" font-weight="bold""#),
    (Modifier::ITALIC, 3, r#" font-style="italic""#),
    (Modifier::UNDERLINED, 4, r#" text-decoration="underline""#),
    (Modifier::CROSSED_OUT, 9, r#" text-decoration="line-through""#),
];

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Picture {
    Text,
    /// Text with the codes of 24-bit colours
    Ansi,
    /// An image
    Svg,
}

/// Neighbouring cells that look alike.
struct Run {
    text: String,
    /// The column of each character.
    columns: Vec<usize>,
    end: usize,
    look: Look,
}

#[derive(PartialEq)]
struct Look {
    foreground: [u8; 3],
    background: [u8; 3],
    modifiers: Modifier,
}

impl Look {
    fn of(cell: &Cell) -> Self {
        let mut colours = [cell.fg, cell.bg].map(|colour| match colour {
            Color::Rgb(r, g, b) => [r, g, b],
            _ => [0; 3],
        });
        if cell.modifier.contains(Modifier::REVERSED) {
            colours.reverse();
        }
        // An image takes only one decoration.
        let mut modifiers = cell.modifier;
        if modifiers.contains(Modifier::CROSSED_OUT) {
            modifiers.remove(Modifier::UNDERLINED);
        }
        Self { foreground: colours[0], background: colours[1], modifiers }
    }

    fn modifiers(&self) -> impl Iterator<Item = (Modifier, u8, &'static str)> {
        MODIFIERS.into_iter().filter(|it| self.modifiers.contains(it.0))
    }
}

impl Picture {
    pub fn of(self, buffer: &Buffer) -> String {
        let lines = (0..buffer.area.height).map(|y| runs(buffer, y));
        match self {
            Picture::Text => {
                let text =
                    |runs: Vec<Run>| runs.into_iter().map(|run| run.text).collect::<String>();
                lines.map(|runs| text(runs).trim_end().to_owned() + "\n").collect()
            }
            Picture::Ansi => {
                lines.map(|runs| runs.iter().map(ansi).collect::<String>() + "\x1b[0m\n").collect()
            }
            Picture::Svg => svg(buffer, lines).expect("a string takes any text"),
        }
    }
}

fn runs(buffer: &Buffer, y: u16) -> Vec<Run> {
    let mut runs: Vec<Run> = Vec::new();
    let mut x = 0;
    while let Some(cell) = buffer.cell((x as u16, y)) {
        let look = Look::of(cell);
        let mut run = runs.pop_if(|last| last.look == look).unwrap_or(Run {
            text: String::new(),
            columns: Vec::new(),
            end: x,
            look,
        });
        run.text += cell.symbol();
        run.columns.extend(cell.symbol().chars().map(|_| x));
        x += cell.symbol().width().max(1);
        runs.push(Run { end: x, ..run });
    }
    runs
}

fn ansi(Run { text, look, .. }: &Run) -> String {
    let colour = |[r, g, b]: [u8; 3]| format!("2;{r};{g};{b}");
    let modifiers: String = look.modifiers().map(|it| format!(";{}", it.1)).collect();
    let (foreground, background) = (colour(look.foreground), colour(look.background));
    format!("\x1b[0;38;{foreground};48;{background}{modifiers}m{text}")
}

/// Every character is placed by itself, so that the columns hold whatever font the viewer has.
fn svg(buffer: &Buffer, lines: impl Iterator<Item = Vec<Run>>) -> Result<String, std::fmt::Error> {
    let hex = |[r, g, b]: [u8; 3]| format!("#{r:02x}{g:02x}{b:02x}");
    let x = |column: usize| BORDER + column * CELL.0;
    let y = |row: usize| BORDER + row * CELL.1;
    let (width, height) =
        (x(buffer.area.width.into()) + BORDER, y(buffer.area.height.into()) + BORDER);
    let paper = Look::of(&buffer[(0, 0)]).background;
    let mut out = String::new();
    writeln!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="{FONTS}" font-size="{FONT_SIZE}">"#
    )?;
    writeln!(out, r#"<rect width="100%" height="100%" rx="{BORDER}" fill="{}"/>"#, hex(paper))?;
    for (row, runs) in lines.enumerate() {
        for Run { text, columns, end, look } in runs {
            if look.background != paper {
                let (left, top, fill) = (x(columns[0]), y(row), hex(look.background));
                let (width, height) = (x(end) - left, CELL.1);
                write!(
                    out,
                    r#"<rect x="{left}" y="{top}" width="{width}" height="{height}" fill="{fill}" shape-rendering="crispEdges"/>"#
                )?;
            }
            let inked = text.chars().zip(columns).filter(|(letter, _)| *letter != ' ');
            let (text, places): (String, Vec<_>) =
                inked.map(|(letter, column)| (letter, x(column).to_string())).unzip();
            if !text.is_empty() {
                let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
                let attributes: String = look.modifiers().map(|it| it.2).collect();
                let (places, baseline, fill) =
                    (places.join(" "), y(row) + FONT_SIZE - 1, hex(look.foreground));
                write!(
                    out,
                    r#"<text x="{places}" y="{baseline}" fill="{fill}"{attributes}>{text}</text>"#
                )?;
            }
        }
        out.push('\n');
    }
    Ok(out + "</svg>\n")
}
