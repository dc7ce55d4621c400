//! The measurements that a capture keeps.

use super::*;

fn measured() -> Headless {
    open(Input::Capture("tests/programs/profile/cases.jlir".into()), &[])
}

#[test]
fn each_call_and_line_has_its_share_and_its_bytes() {
    let mut explorer = measured();
    let page = &press(&mut explorer, "").page;
    let of = |function: &str| {
        let at = page.statements.iter().position(|it| it.function.as_deref() == Some(function));
        page.measured.statements[at.unwrap()]
    };
    assert!(of("slow").share > 0.5 && of("slow").bytes == 0.0);
    assert!(of("cells").allocations >= 2000.0);
    assert_eq!(page.measured.costs.line(31), of("cells"));
    let column = crate::view::measured::column(of("slow"));
    expect(&mut explorer, "S", &format!("32 {column}"));
    expect(&mut explorer, "", "Measured: ");
}

#[test]
fn the_hottest_path_leads_to_the_loop_and_ends() {
    let mut explorer = measured();
    expect(&mut explorer, "*", "run(::Int64) › slow(::Int64)");
    assert!((11..=13).contains(&press(&mut explorer, "").line()));
    expect(&mut explorer, "******", "The hottest path ends here");
}

#[test]
fn the_flame_graph_leads_to_a_frame_by_time_or_by_bytes() {
    let mut explorer = measured();
    expect(&mut explorer, "^j", "▶slow ");
    expect(&mut explorer, "<Enter>", "run(::Int64) › slow(::Int64)");
    expect(&mut explorer, "^<Tab>", "Flame graph of the bytes");
    let click = explorer.click("cells ");
    expect(&mut explorer, &click.repeat(2), " › cells(::Int64)");
    assert_eq!(press(&mut explorer, "").line(), 22);
}

#[test]
fn the_flame_graph_fits_any_screen() {
    let mut explorer = measured();
    for (columns, rows) in [(1, 1), (3, 6), (20, 9), (300, 80)] {
        assert!(explorer.settle(Event::Resize(Size { columns, rows })).unwrap().is_continue());
        for keys in ["^", "G", "<Right>", "k<Left><Click@2,3>", "<Tab>g<Right>", "<Esc>"] {
            send(&mut explorer, keys);
            assert!(explorer.screen().lines().count() <= rows.into());
        }
    }
}

#[test]
fn the_call_tree_has_the_slowest_callee_first() {
    let mut explorer = measured();
    expect(&mut explorer, "K", "100% ");
    expect(&mut explorer, "j<Enter>", "run(::Int64) › slow(::Int64)");
}

#[test]
fn findings_carry_what_their_lines_cost() {
    let mut explorer = measured();
    let page = &press(&mut explorer, "").page;
    let cost = page.measured.profile.as_ref().unwrap().cost_at("cases.jl", 24);
    expect(
        &mut explorer,
        "f",
        &format!("{}[in no loop] cases.jl:24", crate::view::measured::column(cost)),
    );
}

#[test]
fn a_capture_is_not_run() {
    expect(&mut measured(), "!", "needs Julia");
    expect(&mut passes(&[LOOP]), "^", "Nothing has been measured");
}

#[test]
fn the_allocations_are_ordered_by_their_measured_bytes() {
    let mut explorer = measured();
    expect(&mut explorer, "@", "by measured bytes");
    let page = &press(&mut explorer, "").page;
    let cost = page.measured.profile.as_ref().unwrap().cost_at("cases.jl", 22);
    expect(&mut explorer, "", &format!("{}cases.jl:22", crate::view::measured::column(cost)));
    assert_eq!(press(&mut explorer, "<Enter>").line(), 22);
}
