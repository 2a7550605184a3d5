//! `judge test` on tests so small that starting the program is all there is to do.

use crate::measure::{against, command, judge, run};
use crate::peers::{self, Task};
use crate::support::{SUM_IN_C, bare_spawns, build_c, write_sum_tests};
use crate::table::Row;
use crate::{Bench, JOBS};

const BINARY: &str = "tiny-binary";
const SOURCE: &str = "tiny-source";
const ONE_TEST: &str = "one-test";
pub const ROWS: [&str; 3] = [BINARY, SOURCE, ONE_TEST];

const SUM_IN_CPP: &str = "#include <iostream>
int main() { int a, b; std::cin >> a >> b; std::cout << a + b << '\\n'; }\n";
/// One spawn is too short to time well.
const SPAWNS: usize = 25;

pub fn measure(bench: &Bench) {
    if !ROWS.iter().any(|row| bench.wants(row)) {
        return;
    }
    let folder = &bench.folder("spawning");
    let inputs = write_sum_tests(&folder.join("many/tests"), bench.size(1000));
    let one_input = write_sum_tests(&folder.join("one/tests"), 1);
    let in_c = build_c(folder, "sum", SUM_IN_C);
    std::fs::write(folder.join("sum.cpp"), SUM_IN_CPP).unwrap();
    let test = |words| move || judge(folder, &format!("test {words} -j {JOBS} --sandbox required"));
    let task_in_c = |inputs| Task {
        sources: vec![in_c.with_extension("c")],
        binary: in_c.clone(),
        ..Task::on(inputs)
    };

    if bench.wants(BINARY) {
        let bare = || bare_spawns(&in_c, &inputs, JOBS);
        let (ours, floor) = against(bench.rounds(7), test("sum -p ./many"), 0, bare);
        bench.table.add(Row {
            name: BINARY,
            what: "1,000 tiny tests, ready C binary (BAPCtools and problemtools build it)",
            ours,
            floor: ("bare spawn loop", floor),
            target: 1.2,
            target_mib: None,
            peers: bench.peers.run(peers::ALL, &task_in_c(&inputs), 1),
        });
    }
    if bench.wants(SOURCE) {
        run(command(folder, "g++", "-O2 -o ordinary sum.cpp"), 0);
        let binary = folder.join("ordinary");
        let bare = || bare_spawns(&binary, &inputs, JOBS);
        let (ours, floor) = against(bench.rounds(7), test("sum.cpp -p ./many"), 0, bare);
        let task = Task { sources: vec![folder.join("sum.cpp")], binary, ..Task::on(&inputs) };
        bench.table.add(Row {
            name: SOURCE,
            what: "the same from C++ source, build cached (BAPCtools and problemtools build it)",
            ours,
            floor: ("bare spawn loop over g++ -O2", floor),
            target: 1.0,
            target_mib: None,
            peers: bench.peers.run(peers::ALL, &task, 1),
        });
    }
    if bench.wants(ONE_TEST) {
        let bare = || bare_spawns(&in_c, &inputs[..SPAWNS], 1);
        let (ours, floor) = against(bench.rounds(41), test("sum.cpp -p ./one"), 0, bare);
        bench.table.add(Row {
            name: ONE_TEST,
            what: "the whole command on one tiny test, C++ build cached (the peers get C)",
            ours,
            floor: ("one bare spawn of C", floor / SPAWNS as u32),
            target: 25.0,
            target_mib: None,
            peers: bench.peers.run(peers::ALL, &task_in_c(&one_input), bench.rounds(3)),
        });
    }
}
