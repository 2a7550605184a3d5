//! `judge statement`, and the same page on the site.

use super::*;

#[test]
fn a_statement_is_one_file_with_its_pictures_limits_and_samples() {
    let folder = workspace("");
    let text = "# Sum\r\n\r\n$a^2$ <script>alert(1)</script>\r\n\r\n![grid](<my grid.png>) ![far](https://example.org/a.png) ![up](../other.png)";
    folder.write("problems/sum/statement.md", format!("\u{FEFF}{text}"));
    folder.write("problems/sum/my grid.png", "PICTURE").write("problems/other.png", "ANOTHERS");
    folder
        .judge("statement sum --html sum.html")
        .exits(0)
        .says("without `https://example.org/a.png`")
        .says("without `../other.png`");
    let page = folder.read("sum.html");
    for words in [
        "<title>Sum</title>",
        "<msup>",
        "&lt;script&gt;",
        "data:image/png;base64,UElDVFVSRQ==",
        "Time limit 2 s",
        "\n1 2\n",
    ] {
        assert!(page.contains(words), "{words}: {page}");
    }
    for words in ["<script", "example.org", "QU5PVEhFUlM", "271828"] {
        assert!(!page.contains(words), "{words}");
    }
    assert_eq!(folder.json("statement sum --html sum.html", 0)["files"], json!(["sum.html"]));
    folder
        .write("own.html", "<!doctype html>\n<p>Mine")
        .judge("statement sum --html own.html")
        .exits(2)
        .says("would replace it");

    let text_of = |page: &str| {
        page.split_once("<article").unwrap().1.split_once("<h2>Sample").unwrap().0.to_owned()
    };
    assert_eq!(
        text_of(&Site::in_folder(folder, "").page("ann", "/rounds/r/problems/sum")),
        text_of(&page)
    );
}

#[test]
fn of_a_package_only_the_statement_and_the_attachments_are_served() {
    let folder = workspace("problems = [\"printed\", \"typeset\"]");
    for id in ["printed", "typeset"] {
        for (name, contents) in [
            ("problem.yaml", "name: Echo\n"),
            (".timelimit", "1"),
            ("data/secret/1.in", "1\n"),
            ("data/secret/1.ans", "1\n"),
            (
                "problem_statement/problem.en.tex",
                "\\problemname{Echo}\nPrint \\emph{it}, $n$ times.",
            ),
            ("problem_statement/solution.tex", "Spoiler"),
            ("problem_statement/solution.png", "Spoiler"),
            ("attachments/tool.html", "<script>alert(1)</script>"),
        ] {
            folder.write(format!("problems/{id}/{name}"), contents);
        }
    }
    folder.write("problems/printed/problem_statement/problem.en.pdf", "%PDF-1.4");
    let site = Site::in_folder(folder, "");
    let file =
        |name: &str| site.ask("ann", &format!("GET /rounds/r/problems/printed/files/{name}"), "");
    assert!(site.page("ann", "/rounds/r/problems/typeset").contains("Print <em>it</em>, <math>"));
    assert!(site.page("ann", "/rounds/r/problems/printed").contains("/files/statement.en.pdf"));
    assert!(file("statement.en.pdf").head.contains("content-type: application/pdf"));
    assert!(file("tool.html").head.contains("content-disposition: attachment"));
    for name in ["solution.tex", "solution.png", "problem.yaml", "..%2Fdata%2Fsecret%2F1.in"] {
        assert_eq!(file(name).status, 404, "{name}");
    }
}
