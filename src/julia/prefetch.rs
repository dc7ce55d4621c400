//! Chooses the requests to prefetch, so that a live Julia can work while the engine does.
//!
//! A prefetch runs none of the user's code, and a needless one costs only time. For a call into
//! Base, about nineteen in twenty are needed.

/// What is usually asked right after a request, whatever its answer.
pub fn likely_with(request: &str) -> Option<String> {
    Some(format!("body {}", request.strip_prefix("method ")?))
}

/// The globals that code reads, and the type and the methods of a function that a global holds.
pub fn likely_after(request: &str, answer: &str) -> Vec<String> {
    match request.split(' ').next() {
        Some("body" | "expansion") => answer.split([' ', ')']).filter_map(global_request).collect(),
        Some("global") => function_requests(answer).unwrap_or_default(),
        _ => Vec::new(),
    }
}

fn global_request(atom: &str) -> Option<String> {
    let (module, name) = atom.strip_prefix('&')?.rsplit_once('.')?;
    Some(format!("global @{module} :{}", name.replace("\\2e", ".")))
}

fn function_requests(global: &str) -> Option<Vec<String>> {
    let name = global.strip_prefix("constant (struct ")?.strip_suffix(')')?;
    let (module, _) = name.split_once(".#").filter(|_| !name.contains(' '))?;
    let mut requests = vec![format!("definition {name}")];
    // Most functions of `Core` are builtins, which are not dispatched on.
    if module != "Core" {
        requests.push(format!("methods (Core.Tuple {name} (vararg Core.Any))"));
    }
    Some(requests)
}
