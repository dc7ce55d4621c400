//! A package to load whole, and the methods that a live Julia finds in modules.

use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use toml_edit::DocumentMut;

use crate::read::{self, Items, Parsed, Terms};
use crate::types::{Module, Ty, Types};
use crate::world::MethodId;

/// In the order in which Julia looks for them.
const PROJECT_FILES: [&str; 2] = ["JuliaProject.toml", "Project.toml"];

#[derive(Clone, Debug)]
pub struct Package {
    pub name: String,
    /// Absolute. Without it, the package is the environment's.
    pub folder: Option<PathBuf>,
}

impl Package {
    pub fn named(name: &str) -> Result<Self> {
        let is_name = name.chars().all(|it| it.is_alphanumeric() || it == '_' || !it.is_ascii());
        ensure!(
            is_name && !name.is_empty(),
            "`{name}` is not the name of a package; give its name without .jl, or its folder \
             without --package"
        );
        Ok(Self { name: name.to_owned(), folder: None })
    }

    pub fn in_folder(folder: &Path) -> Result<Self> {
        let Some(file) = PROJECT_FILES.iter().map(|it| folder.join(it)).find(|it| it.is_file())
        else {
            bail!(
                "{} is a folder with no Project.toml; name a package's folder, or a file",
                folder.display()
            );
        };
        let project: DocumentMut = (read::load(&file)?.parse())
            .with_context(|| format!("cannot read {}", file.display()))?;
        let name = project.get("name").and_then(|it| it.as_str()).with_context(|| {
            format!(
                "{} has no `name`, so it is an environment and no package; give it as --project, \
                 and name a program or a --package",
                file.display()
            )
        })?;
        let named = Self::named(name).with_context(|| format!("in {}", file.display()))?;
        Ok(Self { folder: Some(path::absolute(folder)?.components().collect()), ..named })
    }
}

/// What some modules define.
pub struct Defined {
    /// With their extensions.
    pub modules: Vec<Module>,
    /// In no fixed order, each with the concrete signatures that Julia has compiled it for.
    pub methods: Vec<(MethodId, Vec<Ty>)>,
    /// Each extension that is not loaded, with the packages that it needs and are not installed.
    pub unloaded: Vec<(String, Vec<String>)>,
}

impl Defined {
    pub(super) fn read(types: &Types, items: &mut Items) -> Parsed<Self> {
        let mut terms = Terms::new(types);
        let unloaded = items.list("unloaded")?.all(|items| {
            let mut extension = items.list("extension")?;
            Ok((extension.string()?, extension.all(Items::string)?))
        })?;
        let modules = items.list("modules")?.all(|items| terms.module(items))?;
        let methods = items.all(|items| {
            let mut method = items.list("method")?;
            Ok((MethodId(method.number()?), method.all(|items| terms.ty(items))?))
        })?;
        Ok(Self { modules, methods, unloaded })
    }
}
