//! Programs that have the sign of a hint, and fail for another reason.

use super::problem;

#[test]
fn a_sign_alone_gives_no_hint() {
    let cases = [
        ("wrapped.py", "a = input()\nb = int(\n    input('Second: ')\n)", "waits for a key"),
        ("variadic.py", "def log(*args): print(args[0])\nprnt(3)", "command-line argument"),
        ("pressure.py", "input()\nprint(3)\nprint('Pressure entered')", "asks for a key"),
        ("no_else.py", "input()\nprint('no sum')\nprint(3)", "prompts or labels"),
        ("dropped.c", "#if 0\nit’s old\n#endif\nint main(void) { return 0 }", "pasted"),
        (
            "uncalled.cpp",
            "template <class> struct A {};\nA<int> one() {}\n\
             struct B { int two(); };\nint B::two() {}\nint main() {}",
            "has no `return`",
        ),
    ];
    let folder = problem("");
    for (name, source, hint) in cases {
        folder.write(name, source).judge(&format!("test {name} -p p")).exits(1).never_says(hint);
    }
    folder.write("asks.py", "print('Enter two numbers')\ninput()\nprint(3)");
    folder.judge("test asks.py -p p").says("prompts or labels");
    folder.write("live.c", "#if 0\nit’s old\n#endif\nchar *a = “x”;");
    folder.judge("test live.c -p p").says("line 4 of live.c has U+201C");
}
