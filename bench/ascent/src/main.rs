//! The four Datalog workloads in Ascent: `ascent-peer WORKLOAD FACT_DIR`.
//!
//! Each prints the sizes that its egglog version prints. Ascent joins atoms in
//! the order written, except that it may swap the first two by size, so each
//! rule starts with its recursive atom and the neighbour that shares a variable.

mod facts;

use ascent::ascent;
use std::mem::ManuallyDrop;
use std::path::Path;
use std::process::ExitCode;

ascent! {
    struct Reach;
    relation edge(u32, u32);
    relation reach(u32, u32);

    reach(a, b) <-- edge(a, b);
    reach(a, c) <-- reach(a, b), edge(b, c);
}

ascent! {
    struct Triangle;
    relation edge(u32, u32);
    relation triangle(u32, u32, u32);

    triangle(a, b, c) <-- edge(a, b), edge(b, c), edge(a, c);
}

ascent! {
    struct Generation;
    relation parent(u32, u32);
    relation same(u32, u32);

    same(a, b) <-- parent(p, a), parent(p, b), if a != b;
    same(a, b) <-- same(p, q), parent(p, a), parent(q, b);
}

ascent! {
    struct PointsTo;
    relation alloc(u32, u32);
    relation assign(u32, u32);
    relation load(u32, u32, u32);
    relation store(u32, u32, u32);
    relation points(u32, u32);
    relation heap(u32, u32, u32);

    points(v, o) <-- alloc(v, o);
    points(v, o) <-- points(w, o), assign(v, w);
    heap(o, f, p) <-- points(b, o), store(b, w, f), points(w, p);
    points(v, p) <-- points(b, o), load(v, b, f), heap(o, f, p);
}

fn pairs(dir: &Path, name: &str) -> Result<Vec<(u32, u32)>, String> {
    facts::read(dir, name, |[a, b]| (a, b))
}

fn triples(dir: &Path, name: &str) -> Result<Vec<(u32, u32, u32)>, String> {
    facts::read(dir, name, |[a, b, c]| (a, b, c))
}

/// Runs one workload and returns the sizes to print. No program is dropped,
/// since freeing its indexes is not work that the other tools are timed on.
fn run(workload: &str, dir: &Path) -> Result<Vec<usize>, String> {
    match workload {
        "reach" => {
            let mut p = ManuallyDrop::new(Reach::default());
            p.edge = pairs(dir, "reach_edge.tsv")?;
            p.run();
            Ok(vec![p.reach.len()])
        }
        "triangle" => {
            let mut p = ManuallyDrop::new(Triangle::default());
            p.edge = pairs(dir, "triangle_edge.tsv")?;
            p.run();
            Ok(vec![p.triangle.len()])
        }
        "generation" => {
            let mut p = ManuallyDrop::new(Generation::default());
            p.parent = pairs(dir, "generation_parent.tsv")?;
            p.run();
            Ok(vec![p.same.len()])
        }
        "pointsto" => {
            let mut p = ManuallyDrop::new(PointsTo::default());
            p.alloc = pairs(dir, "pointsto_new.tsv")?;
            p.assign = pairs(dir, "pointsto_assign.tsv")?;
            p.load = triples(dir, "pointsto_load.tsv")?;
            p.store = triples(dir, "pointsto_store.tsv")?;
            p.run();
            Ok(vec![p.points.len(), p.heap.len()])
        }
        _ => Err(format!("no workload is named {workload}")),
    }
}

fn main() -> ExitCode {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let args: Vec<&str> = args.iter().map(String::as_str).collect();
    match args[..] {
        ["--list"] => println!("generation\npointsto\nreach\ntriangle"),
        [workload, dir] => match run(workload, Path::new(dir)) {
            Ok(sizes) => sizes.iter().for_each(|size| println!("{size}")),
            Err(message) => {
                eprintln!("{message}");
                return ExitCode::FAILURE;
            }
        },
        _ => {
            eprintln!("usage: ascent-peer WORKLOAD FACT_DIR | ascent-peer --list");
            return ExitCode::from(2);
        }
    }
    ExitCode::SUCCESS
}
