//! What is said of why a program failed: hints, warnings, and what it had printed.

mod evidence;
mod other_causes;
mod pages;
mod table;
mod warnings;

use crate::support::Folder;

/// Sends nothing first. It wants a 5, and says `no` to any other number.
const INTERACTOR: &str = r#"
#include <stdio.h>
int main(void) {
    for (int guess; scanf("%d", &guess) == 1; puts("no"), fflush(stdout))
        if (guess == 5) return 42;
    return 43;
}"#;

/// The folder `p` is a problem whose test is `1 2`, with the answer `3`.
fn problem(settings: &str) -> Folder {
    let folder = Folder::new();
    folder.write("p/problem.toml", settings);
    folder.write("p/tests/1.in", "1 2\n").write("p/tests/1.ans", "3\n");
    folder
}
