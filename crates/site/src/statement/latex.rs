//! The part of LaTeX that statements are written in, as HTML. Any other command is shown as it was typed.

use super::markup::{Rendered, escaped, formula};

const DEEPEST: usize = 30;
/// Each takes one argument.
const STYLES: [(&str, &str); 13] = [
    ("section", "h2"),
    ("subsection", "h3"),
    ("subsubsection", "h4"),
    ("paragraph", "strong"),
    ("textbf", "strong"),
    ("emph", "em"),
    ("textit", "em"),
    ("texttt", "code"),
    ("underline", "u"),
    ("caption", "figcaption"),
    ("footnote", "small"),
    ("textsc", "span"),
    ("mbox", "span"),
];
const ENVIRONMENTS: [(&str, &str); 9] = [
    ("itemize", "<ul>"),
    ("enumerate", "<ol>"),
    ("quote", "<blockquote>"),
    ("center", "<center>"),
    ("figure", "<figure>"),
    ("table", "<figure>"),
    ("Input", "<div><h2>Input</h2>"),
    ("Output", "<div><h2>Output</h2>"),
    ("Interaction", "<div><h2>Interaction</h2>"),
];
/// They change only how it looks.
const IGNORED: &str =
    "bf bigskip centering em hline it large Large medskip newpage noindent small smallskip vfill";
const IGNORED_WITH_ARGUMENT: &str = "label hspace vspace";
/// Not in code, where each character stands for itself.
const LIGATURES: [(&str, &str); 4] = [("---", "—"), ("--", "–"), ("``", "“"), ("''", "”")];
const SIGNS: [(&str, &str); 2] = [("~", "\u{A0}"), ("\n\n", "<p>")];
const FORMULAS: [(&str, &str, bool); 4] =
    [("$$", "$$", true), ("$", "$", false), (r"\[", r"\]", true), (r"\(", r"\)", false)];
const ROW: &str = "<tr><td>";

struct Reader<'a> {
    rest: &'a str,
    rendered: Rendered,
    depth: usize,
    tables: usize,
    is_code: bool,
}

pub fn to_html(text: &str) -> Rendered {
    let mut reader =
        Reader { rest: text, rendered: Rendered::default(), depth: 0, tables: 0, is_code: false };
    while !reader.rest.is_empty() {
        reader.step();
    }
    reader.rendered
}

impl<'a> Reader<'a> {
    fn step(&mut self) {
        if let Some((_, end, is_block)) = FORMULAS.into_iter().find(|(start, ..)| self.take(start))
        {
            let tex = self.until(end);
            self.put(&formula(tex, is_block));
        } else if let Some((_, sign)) = SIGNS
            .iter()
            .chain(&LIGATURES[..if self.is_code { 0 } else { LIGATURES.len() }])
            .find(|(typed, _)| self.take(typed))
        {
            self.put(sign);
        } else if self.take("%") {
            self.until("\n");
        } else if self.rest.starts_with('{') {
            self.styled("span");
        } else if self.tables > 0 && self.take("&") {
            self.put("<td>");
        } else if self.take("\\") {
            self.command();
        } else {
            let character = self.character();
            self.put(&escaped(character));
        }
    }

    fn command(&mut self) {
        let (name, rest) =
            self.rest.split_at(self.rest.bytes().take_while(u8::is_ascii_alphabetic).count());
        self.rest = if name.is_empty() { rest } else { rest.strip_prefix('*').unwrap_or(rest) };
        let is_among = |names: &str| names.split(' ').any(|it| it == name);
        match name {
            "" => match self.character() {
                "\\" => self.put(if self.tables > 0 { ROW } else { "<br>" }),
                "," | ";" => self.put("\u{202F}"),
                "-" => {}
                sign @ ("#" | "$" | "%" | "&" | "_" | "{" | "}" | " ") => self.put(&escaped(sign)),
                other => self.put(&escaped(&format!("\\{other}"))),
            },
            "problemname" => self.rendered.heading = Some(self.argument().into()),
            "begin" => self.begin(),
            "end" => self.end(),
            "item" => self.put("<li>"),
            "tt" | "ttfamily" => {
                (self.is_code, self.rest) = (true, self.rest.trim_start_matches(' '))
            }
            "iffalse" => _ = self.until("\\fi"),
            "url" => {
                let url = escaped(self.argument());
                self.put(&format!("<a href=\"{url}\">{url}</a>"));
            }
            "ldots" | "dots" => self.put("…"),
            "includegraphics" => self.picture(),
            "illustration" => {
                self.argument();
                self.picture();
                self.styled("small");
                self.put("<p>");
            }
            "verb" => {
                let end = self.character();
                let code = escaped(self.until(end));
                self.put(&format!("<code>{code}</code>"));
            }
            _ if is_among(IGNORED) => {}
            _ if is_among(IGNORED_WITH_ARGUMENT) => _ = self.argument(),
            _ => match STYLES.iter().find(|(own, _)| *own == name) {
                Some((_, tag)) => self.styled(tag),
                None => {
                    self.put(&format!("\\{name}"));
                    while self.rest.starts_with('{') {
                        self.put("{");
                        self.styled("span");
                        self.put("}");
                    }
                }
            },
        }
    }

    fn begin(&mut self) {
        let name = self.argument();
        let end = format!("\\end{{{name}}}");
        let html = match name.trim_end_matches('*') {
            "comment" => (self.until(&end), String::new()).1,
            "verbatim" | "lstlisting" => format!("<pre>{}</pre>", escaped(self.until(&end))),
            "equation" | "align" | "gather" => {
                formula(&format!("\\begin{{{name}}}{}{end}", self.until(&end)), true)
            }
            "tabular" => {
                self.argument();
                self.tables += 1;
                format!("<table>{ROW}")
            }
            _ => match ENVIRONMENTS.iter().find(|(own, _)| *own == name) {
                Some((_, start)) => (self.skip_options(), (*start).into()).1,
                None => escaped(&format!("\\begin{{{name}}}")),
            },
        };
        self.put(&html);
    }

    fn end(&mut self) {
        let name = self.argument();
        let html = match ENVIRONMENTS.iter().find(|(own, _)| *own == name) {
            Some((_, start)) => format!("</{}>", start[1..].split('>').next().unwrap_or_default()),
            None if name == "tabular" => {
                self.tables = self.tables.saturating_sub(1);
                let (mut before, spaces) = (&*self.rendered.html, [escaped(" "), escaped("\n")]);
                while let Some(less) = spaces.iter().find_map(|it| before.strip_suffix(it)) {
                    before = less;
                }
                self.rendered.html.truncate(before.strip_suffix(ROW).unwrap_or(before).len());
                "</table>".into()
            }
            None => escaped(&format!("\\end{{{name}}}")),
        };
        self.put(&html);
    }

    fn picture(&mut self) {
        self.skip_options();
        let name = escaped(self.argument());
        self.put(&format!("<img src=\"{name}\" alt=\"{name}\">"));
    }

    fn styled(&mut self, tag: &str) {
        let inner = self.argument();
        self.put(&format!("<{tag}>"));
        let outer = std::mem::replace(&mut self.rest, inner);
        let was_code = self.is_code;
        (self.depth, self.is_code) = (self.depth + 1, was_code || tag == "code");
        while !self.rest.is_empty() && self.depth < DEEPEST {
            self.step();
        }
        let too_deep = escaped(std::mem::replace(&mut self.rest, outer));
        (self.depth, self.is_code) = (self.depth - 1, was_code);
        self.put(&format!("{too_deep}</{tag}>"));
    }

    /// What the next braces hold, as it was typed. Empty if none follow.
    fn argument(&mut self) -> &'a str {
        let Some(inside) = self.rest.trim_start().strip_prefix('{') else { return "" };
        let (mut depth, mut is_escaped) = (1, false);
        let end = inside.bytes().position(|byte| {
            depth += if is_escaped { 0 } else { i32::from(byte == b'{') - i32::from(byte == b'}') };
            is_escaped = byte == b'\\' && !is_escaped;
            depth == 0
        });
        self.rest = end.map_or("", |at| &inside[at + 1..]);
        &inside[..end.unwrap_or(inside.len())]
    }

    fn skip_options(&mut self) {
        if self.take("[") {
            self.until("]");
        }
    }

    fn take(&mut self, start: &str) -> bool {
        self.rest.strip_prefix(start).inspect(|rest| self.rest = rest).is_some()
    }

    fn until(&mut self, end: &str) -> &'a str {
        let (before, after) = self.rest.split_once(end).unwrap_or((self.rest, ""));
        self.rest = after;
        before
    }

    fn character(&mut self) -> &'a str {
        let (first, rest) = self.rest.split_at(self.rest.chars().next().map_or(0, char::len_utf8));
        self.rest = rest;
        first
    }

    fn put(&mut self, html: &str) {
        self.rendered.html += html;
    }
}

#[test]
fn usual_commands_are_understood_and_others_shown() {
    let text = r"\problemname{Sum}% a note
\section*{Input}\textbf{5\%~<i>}--\begin{itemize}\item\odd{a}\end{itemize}\begin{tabular}{|l|l|}a&$n$\\ \hline\end{tabular}";
    let Rendered { heading, html } = to_html(text);
    assert_eq!(heading.as_deref(), Some("Sum"));
    assert_eq!(
        html,
        "<h2>Input</h2><strong>5%\u{A0}&lt;i&gt;</strong>–<ul><li>\\odd{<span>a</span>}</ul>\
         <table><tr><td>a<td><math><mi>n</mi></math></table>"
    );
    let code =
        to_html(r"\texttt{--a}{\tt --}--\iffalse a\fi\begin{comment}a\end{comment}\url{~%20}").html;
    assert_eq!(code, "<code>--a</code><span>--</span>–<a href=\"~%20\">~%20</a>");
    assert!(to_html(&"{".repeat(100_000)).html.ends_with("</span>"));
}
