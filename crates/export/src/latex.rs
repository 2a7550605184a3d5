//! Markdown as LaTeX, which is all that the legacy package format takes.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

pub fn parsed(markdown: &str) -> Parser<'_> {
    Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_MATH)
}

pub fn escaped(text: &str) -> String {
    let escape = |character: char| match character {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{character}"),
        '\\' => "\\textbackslash{}".into(),
        '^' => "\\textasciicircum{}".into(),
        '~' => "\\textasciitilde{}".into(),
        '<' | '>' | '|' => format!("${character}$"),
        '[' => "{[}".into(),
        '≤' => "$\\le$".into(),
        '≥' => "$\\ge$".into(),
        '≠' => "$\\ne$".into(),
        '×' => "$\\times$".into(),
        '−' => "$-$".into(),
        _ => character.into(),
    };
    text.chars().map(escape).collect::<String>().replace("$$", "${}$")
}

pub fn from_markdown(markdown: &str) -> String {
    let mut text = String::new();
    let (mut is_code, mut is_picture, mut is_first_cell) = (false, false, false);
    for event in parsed(markdown) {
        text += &match event {
            Event::Text(code) if is_code => code.replace("\\end{verbatim}", "\\end {verbatim}"),
            Event::Text(_) if is_picture => continue,
            Event::Text(words) => escaped(&words),
            Event::Code(code) => format!("\\texttt{{{}}}", escaped(&code)),
            Event::InlineMath(math) => format!("${math}$"),
            Event::DisplayMath(math) => format!("\\[{math}\\]"),
            Event::Html(html) | Event::InlineHtml(html) => escaped(&without_tags(&html)),
            Event::SoftBreak => "\n".into(),
            Event::HardBreak => "\\\\\n".into(),
            Event::Start(tag) => match tag {
                Tag::Heading { .. } => "\\section*{".into(),
                Tag::Emphasis => "\\emph{".into(),
                Tag::Strong => "\\textbf{".into(),
                Tag::BlockQuote(_) => "\\begin{quote}\n".into(),
                Tag::List(None) => "\n\\begin{itemize}\n".into(),
                Tag::List(Some(_)) => "\n\\begin{enumerate}\n".into(),
                Tag::Item => "\\item ".into(),
                Tag::Link { dest_url, .. } => {
                    format!("\\href{{{}}}{{", dest_url.replace('%', "\\%").replace('#', "\\#"))
                }
                Tag::Table(columns) => {
                    format!("\\begin{{tabular}}{{{}}}\n", "l".repeat(columns.len()))
                }
                Tag::CodeBlock(_) => {
                    is_code = true;
                    "\\begin{verbatim}\n".into()
                }
                Tag::Image { dest_url, .. } => {
                    is_picture = true;
                    format!("\\includegraphics[width=0.6\\textwidth]{{{dest_url}}}")
                }
                Tag::TableHead | Tag::TableRow => {
                    is_first_cell = true;
                    continue;
                }
                Tag::TableCell if !std::mem::take(&mut is_first_cell) => " & ".into(),
                _ => continue,
            },
            Event::End(tag) => {
                (is_code, is_picture) = (false, false);
                String::from(match tag {
                    TagEnd::Paragraph | TagEnd::HtmlBlock => "\n\n",
                    TagEnd::Heading(_) => "}\n\n",
                    TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link => "}",
                    TagEnd::BlockQuote(_) => "\\end{quote}\n\n",
                    TagEnd::List(false) => "\\end{itemize}\n\n",
                    TagEnd::List(true) => "\\end{enumerate}\n\n",
                    TagEnd::Item => "\n",
                    TagEnd::CodeBlock => "\\end{verbatim}\n\n",
                    TagEnd::TableHead => " \\\\ \\hline\n",
                    TagEnd::TableRow => " \\\\\n",
                    TagEnd::Table => "\\end{tabular}\n\n",
                    _ => "",
                })
            }
            _ => continue,
        };
    }
    text
}

fn without_tags(html: &str) -> String {
    let pieces = html.split('<').enumerate();
    pieces
        .map(|(index, piece)| piece.split_once('>').filter(|_| index > 0).map_or(piece, |it| it.1))
        .collect()
}
