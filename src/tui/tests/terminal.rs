//! Colours on lesser terminals, and the terminal after a panic.

use std::env;
use std::io::Read;

use portable_pty::{CommandBuilder, PtySize, native_pty_system};
use ratatui::style::Color;
use strum::VariantArray;

use crate::tui::draw::Theme;
use crate::tui::draw::colours::{Depth, with_basic_codes};
use crate::tui::draw::highlight::Request;
use crate::tui::screen::Screen;
use crate::view::Role;

fn themes(depth: Depth) -> Vec<std::sync::Arc<Theme>> {
    Theme::load(Theme::USUAL, None, depth).unwrap().with_the_others()
}

#[test]
fn a_theme_keeps_to_the_terminals_colours_and_keeps_red_for_harm() {
    for depth in [Depth::None, Depth::Sixteen, Depth::Palette] {
        for theme in themes(depth) {
            let styles = Role::VARIANTS.iter().map(|&role| theme.role(role));
            let colours = styles.chain([theme.base, theme.cursor]).flat_map(|it| [it.fg, it.bg]);
            assert!(colours.flatten().all(|colour| match colour {
                Color::Rgb(..) => false,
                Color::Indexed(_) => depth == Depth::Palette,
                _ => depth == Depth::Sixteen,
            }));
            let mut red =
                Role::VARIANTS.iter().filter(|&&it| theme.role(it).fg == Some(Color::Red));
            assert!(red.all(|&role| role == Role::Unstable), "{}", theme.name);
            assert_ne!(theme.role(Role::Unstable), theme.role(Role::Concrete));
        }
    }
}

#[test]
fn the_first_sixteen_colours_get_the_codes_that_every_terminal_knows() {
    assert_eq!(
        with_basic_codes("a\x1b[38;5;1;49m38;5;1m\x1b[38;5;12mé\x1b[38;5;120;48;5;233m"),
        "a\x1b[31;49m38;5;1m\x1b[94mé\x1b[38;5;120;48;5;233m"
    );
}

#[test]
fn each_language_is_highlighted_and_a_block_label_is_no_comment() {
    let theme = themes(Depth::True).remove(0);
    let looks = |language, code: &str, words: [&str; 2]| {
        let request = Request { theme: theme.clone(), lines: vec![(language, code.to_owned())] };
        let colouring = request.answer().lines.remove(0).1;
        let look =
            |word| colouring.iter().find(|it| it.1.end > code.find(word).unwrap()).unwrap().0;
        words.map(look)
    };
    let branch = "goto #3 if not %12";
    assert_eq!(looks(Role::Code, branch, ["#3", "%12"]), [theme.role(Role::Value); 2]);
    for [one, other] in [
        looks(Role::Code, branch, ["if", "not"]),
        looks(Role::Llvm, "%1 = fadd double %0, 1.5", ["fadd", "1.5"]),
        looks(Role::Assembly, "vaddsd xmm0, xmm0, qword ptr [rax + 8]", ["vaddsd", "8"]),
    ] {
        assert_ne!(one, other);
    }
}

/// Runs itself in a pseudo-terminal, where it takes the screen and panics.
#[test]
fn a_panic_gives_the_terminal_back_before_it_is_reported() {
    const IS_CHILD: &str = "RLYEH_TEST_PANICS";
    if env::var_os(IS_CHILD).is_some() {
        let _screen = Screen::take(true).unwrap();
        panic!("on purpose");
    }
    let pair = native_pty_system().openpty(PtySize::default()).unwrap();
    let modes = || format!("{:?}", pair.master.get_termios().unwrap());
    let first_modes = modes();
    let mut command = CommandBuilder::new(env::current_exe().unwrap());
    command.args(["--nocapture", "a_panic_gives_the_terminal_back"]);
    command.env(IS_CHILD, "1");
    let mut child = pair.slave.spawn_command(command).unwrap();
    drop(pair.slave);
    let mut output = Vec::new();
    pair.master.try_clone_reader().unwrap().read_to_end(&mut output).unwrap();
    assert!(!child.wait().unwrap().success());

    let mut parser = vt100::Parser::new(60, 100, 0);
    parser.process(&output);
    let screen = parser.screen();
    assert!(String::from_utf8_lossy(&output).contains("\x1b[?1049h"));
    assert!(!screen.alternate_screen() && screen.contents().contains("on purpose"));
    assert_eq!(screen.mouse_protocol_mode(), vt100::MouseProtocolMode::None);
    assert_eq!(modes(), first_modes);
}
