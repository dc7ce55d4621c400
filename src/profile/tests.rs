//! On a profile that is written out, so that every figure is known.

use super::record::Stack;
use super::*;

/// Each stack is `SHARE BYTES function@file:line ...`. The user's file is `p.jl`.
fn written(stacks: &[&str]) -> Profile {
    let mut profile = Profile { samples: 1000, ..Profile::default() };
    for stack in stacks {
        let mut words = stack.split(' ');
        let [share, bytes] = [(); 2].map(|()| words.next().unwrap().parse::<f64>().unwrap());
        let first = profile.frames.len();
        for word in words {
            let (function, place) = word.split_once('@').unwrap();
            let (file, line) = place.split_once(':').unwrap();
            profile.frames.push(Frame {
                function: function.replace('_', " "),
                file: file.into(),
                line: line.parse().unwrap(),
                is_own: file == "p.jl",
                text: String::new(),
            });
        }
        profile.stacks.push(Stack {
            frames: (first..profile.frames.len()).collect(),
            is_task: profile.frames[first].function != "main",
            cost: Cost { share, allocations: bytes / 16.0, bytes },
        });
    }
    profile
}

fn sample() -> Profile {
    written(&[
        "0.375 0 main@p.jl:2 step@p.jl:6 macro_expansion@simd.jl:77 macro_expansion@p.jl:7 sum@r.jl:1",
        "0.125 0 main@p.jl:2 step@p.jl:9 dynamic_dispatch@:0",
        "0.25 64 main@p.jl:3 sum@r.jl:1",
        "0.125 32 main@p.jl:4 walk@p.jl:12 walk@p.jl:12 walk@p.jl:12",
        "0.125 0 #1@p.jl:20",
    ])
}

#[test]
fn a_stack_goes_to_its_innermost_own_line() {
    let profile = sample();
    let lines: Vec<_> =
        profile.own_lines().iter().map(|(at, cost)| (at.line, cost.share)).collect();
    assert_eq!(lines, [(7, 0.375), (3, 0.25), (12, 0.125), (9, 0.125), (20, 0.125)]);
    // Lowered code has the line of `@simd` for all that is in the loop.
    let shares = [2, 6, 7].map(|line| profile.cost_at("p.jl", line).share);
    assert_eq!(shares, [0.0, 0.375, 0.375]);
}

#[test]
fn time_at_no_statement_goes_to_the_calling_line() {
    let mut profile = written(&["0.5 0 main@p.jl:2 #1@p.jl:0", "0.5 0 main@p.jl:2 step@p.jl:5"]);
    profile.frames[3].text = "function step(x)".to_owned();
    let lines = profile.own_lines();
    assert_eq!(Vec::from_iter(lines.iter().map(|(at, cost)| (at.line, cost.share))), [(2, 1.0)]);
}

#[test]
fn a_line_counts_its_callees_and_a_recursion_once() {
    let costs = FrameCosts::of(&sample(), &Way::default(), "p.jl");
    assert_eq!([2, 9, 12].map(|line| costs.line(line).share), [0.5, 0.125, 0.125]);
    assert_eq!(costs.line(12).bytes, 32.0);
}

#[test]
fn a_callee_is_told_by_its_lines_and_a_task_by_its_start() {
    let callee = |called_at, function, file, lines| Callee {
        method: Method { function, file, lines },
        called_at,
        bodies: Vec::new(),
    };
    let body = Method { function: "#7", file: "p.jl", lines: 20..=20 };
    let callees = [
        callee(vec![2], "step", "p.jl", 5..=7),
        callee(vec![2], "step", "p.jl", 8..=9),
        callee(vec![3, 4], "sum", "r.jl", 1..=1),
        Callee { bodies: vec![body], ..callee(vec![1], "spawn", "task.jl", 1..=9) },
    ];
    let costs = callee_costs(&sample(), &Way::default(), "p.jl", &callees);
    assert_eq!(Vec::from_iter(costs.iter().map(|it| it.share)), [0.375, 0.125, 0.25, 0.125]);
}

#[test]
fn a_library_frame_counts_only_the_way_that_leads_to_it() {
    let share =
        |line| FrameCosts::of(&sample(), &Way(vec![("p.jl".into(), line)]), "r.jl").line(1).share;
    assert_eq!([3, 6, 9].map(share), [0.25, 0.375, 0.0]);
}

#[test]
fn the_hottest_path_takes_the_heaviest_line_and_callee() {
    let path = |profile: &Profile, lines, with_tasks| {
        let stops = hottest_path(profile, &Way::default(), ("p.jl", lines), with_tasks).into_iter();
        stops.map(|(stop, share)| format!("{} {share}", stop.frame.function)).collect::<Vec<_>>()
    };
    assert_eq!(path(&sample(), 1..=4, true), ["main 0.5", "step 0.375", "sum 0.375"]);
    assert_eq!(path(&sample(), 8..=9, false), ["step 0.125"]);
    assert!(path(&sample(), 30..=40, false).is_empty());
    let threaded = written(&["0.25 0 main@p.jl:2", "0.75 0 #1@p.jl:20"]);
    assert_eq!(path(&threaded, 1..=4, true), ["#1 0.75"]);
}

#[test]
fn a_flame_merges_the_lines_of_a_function() {
    let row = |weight| {
        let flame = Flame::of(&sample(), weight);
        let nodes = flame.level(0, 2).into_iter().map(|at| &flame.nodes[at]);
        let text = nodes.map(|it| {
            format!("{} {}+{}", it.stop.as_ref().unwrap().frame.function, it.offset, it.weight)
        });
        text.collect::<Vec<_>>()
    };
    assert_eq!(row(Weight::Time), ["step 0+0.5", "sum 0.5+0.25", "walk 0.75+0.125"]);
    assert_eq!(row(Weight::Bytes), ["sum 0+64", "walk 64+32"]);
}

#[test]
fn a_stored_profile_is_checked() {
    let text = serde_json::to_string(&sample()).unwrap();
    assert_eq!(Profile::from_json(&text).unwrap().own_lines(), sample().own_lines());
    for (good, bad) in [("[0,1,", "[99,1,"), ("0.375", "-1"), ("\"stacks\"", "\"heaps\"")] {
        assert!(Profile::from_json(&text.replace(good, bad)).is_err(), "{bad}");
    }
}

#[test]
fn names_lose_the_numbers_that_julia_adds() {
    assert_eq!(["f", "#f#12", "#step!##0", "#3"].map(plain_name), ["f", "f", "step!", "#"]);
}
