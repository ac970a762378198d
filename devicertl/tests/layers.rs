//! A module imports only from its own layer and lower ones, and no imports form a cycle.

use petgraph::{algo::tarjan_scc, graphmap::DiGraphMap};
use std::{fs, path::Path};
use syn::{Item, UseTree};

/// A layer and one of its modules.
type Module = [String; 2];

fn parse_items(file: &str) -> Vec<Item> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(file);
    syn::parse_file(&fs::read_to_string(path).unwrap())
        .unwrap()
        .items
}

fn list_modules(file: &str) -> Vec<String> {
    let get_name = |item| match item {
        Item::Mod(module) => Some(module.ident.to_string()),
        _ => None,
    };
    parse_items(file).into_iter().filter_map(get_name).collect()
}

fn flatten_tree(tree: &UseTree) -> Vec<Vec<String>> {
    match tree {
        UseTree::Path(path) => flatten_tree(&path.tree)
            .into_iter()
            .map(|rest| [vec![path.ident.to_string()], rest].concat())
            .collect(),
        UseTree::Group(group) => group.items.iter().flat_map(flatten_tree).collect(),
        UseTree::Name(name) => vec![vec![name.ident.to_string()]],
        UseTree::Rename(name) => vec![vec![name.ident.to_string()]],
        UseTree::Glob(_) => panic!("a glob import hides which module is used"),
    }
}

/// Pairs of an importing and an imported module. The crate's root exports only from the lowest layer.
fn list_imports() -> Vec<(Module, Module)> {
    let mut imports = Vec::new();
    for layer in list_modules("lib.rs") {
        for module in list_modules(&format!("{layer}/mod.rs")) {
            for item in parse_items(&format!("{layer}/{module}.rs")) {
                let Item::Use(item) = item else { continue };
                for path in flatten_tree(&item.tree) {
                    assert_ne!(
                        path[0], "super",
                        "{layer}::{module} must import from `crate`"
                    );
                    if let [root, to_layer, to_module, ..] = &path[..]
                        && root == "crate"
                    {
                        let imported = [to_layer.clone(), to_module.clone()];
                        imports.push(([layer.clone(), module.clone()], imported));
                    }
                }
            }
        }
    }
    assert!(!imports.is_empty());
    imports
}

#[test]
fn imports_point_to_lower_layers() {
    let layers = list_modules("lib.rs");
    let get_index = |module: &Module| layers.iter().position(|it| *it == module[0]).unwrap();
    for (importer, imported) in list_imports() {
        assert!(
            get_index(&imported) <= get_index(&importer),
            "{importer:?} imports {imported:?}"
        );
    }
}

#[test]
fn imports_form_no_cycle() {
    let imports = list_imports();
    let graph: DiGraphMap<&Module, ()> = imports.iter().map(|(from, to)| (from, to)).collect();
    for component in tarjan_scc(&graph) {
        assert_eq!(component.len(), 1, "these import each other: {component:?}");
    }
}
