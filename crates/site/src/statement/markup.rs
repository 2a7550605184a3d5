//! A statement's text as HTML that is safe whoever wrote it, and that loads nothing.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use judge_formats::statement::{Form, Statement};
use judge_model::{ByteSize, Diagnostic};
use math_core::{LatexToMathML, MathDisplay};
use parking_lot::Mutex;
use percent_encoding::percent_decode_str;
use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd, html};

use super::latex;
use crate::pages::links;

/// An HTML parser takes more than linear time over some texts. These two keep that to seconds.
const LONGEST_TEXT: ByteSize = ByteSize(256 << 10);
const DEEPEST: usize = 100;
/// They need no end tag, and so never nest by themselves.
const UNNESTED: &str = "br col dd dt hr img input li link meta p tbody td th thead tr";
/// Each counts as often as it is shown.
const PICTURES: ByteSize = ByteSize::mib(16);
/// A formula is parsed by recursion. The stack is for the deepest that is this long.
const LONGEST_FORMULA: usize = 2000;
const STACK: usize = 256 << 20;

const TAGS: &str = "a b blockquote br caption center code dd details div dl dt em figcaption figure h1 h2 h3 h4 h5 h6 \
    hr i img kbd li ol p pre s small span strong sub summary sup table tbody td tfoot th thead tr tt u ul var";
/// Old editors write them, and they change nothing that matters.
const DROPPED_TAGS: &str = "font o:p";
const MATH_TAGS: &str = "math merror mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts mroot mrow ms \
    mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder munderover";
const MATH_ATTRIBUTES: &str = "accent accentunder columnspan depth display displaystyle fence form height largeop \
    linethickness lspace mathvariant maxsize minsize movablelimits rspace scriptlevel stretchy symmetric width";
const PICTURE_TYPES: [(&str, &str); 6] = [
    ("png", "png"),
    ("jpg", "jpeg"),
    ("jpeg", "jpeg"),
    ("svg", "svg+xml"),
    ("gif", "gif"),
    ("webp", "webp"),
];

#[derive(Default)]
pub struct Rendered {
    /// The page shows the title itself, so this is taken out.
    pub heading: Option<String>,
    pub html: String,
}

pub fn render(
    text: &str,
    form: Form,
    files: &Statement,
    warnings: &mut Vec<Diagnostic>,
) -> Rendered {
    let convert = || match form {
        Form::Markdown => from_markdown(text),
        Form::Latex => latex::to_html(text),
        Form::Html | Form::Pdf => Rendered { heading: None, html: text.into() },
    };
    let converted = std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK);
        (text.len() as u64 <= LONGEST_TEXT.0)
            .then(|| thread.spawn_scoped(scope, convert).ok()?.join().ok())?
    });
    let Some(Rendered { heading, html }) = converted.filter(|it| !is_too_deep(&it.html)) else {
        let limits = format!("{LONGEST_TEXT}, with tags nested {DEEPEST} deep");
        warnings.push(Diagnostic::error(format!(
            "its statement cannot be shown; the limit is {limits}"
        )));
        return Rendered::default();
    };
    let named = Arc::new(Mutex::new(Vec::new()));
    let seen = named.clone();
    cleaned(&html, move |source| {
        seen.lock().push(source.to_owned());
        None
    });
    let (mut pictures, mut size) = (HashMap::new(), 0);
    for source in named.lock().drain(..) {
        let url = picture(&source, files).filter(|it| size + it.len() as u64 <= PICTURES.0);
        size += url.as_ref().map_or(0, |it| it.len() as u64);
        if url.is_none() {
            let source: String = source.chars().take(100).collect();
            warnings.push(Diagnostic::warning(format!(
                "its statement is shown without `{source}`; a picture is a PNG, JPEG, SVG, GIF or WebP file in the problem, \
                 and all together have a limit of {PICTURES}"
            )));
        }
        pictures.insert(source, url);
    }
    Rendered { heading, html: cleaned(&html, move |source| pictures.get(source)?.clone()) }
}

/// A formula that is not understood is shown as it was typed.
pub fn formula(tex: &str, is_block: bool) -> String {
    let display = if is_block { MathDisplay::Block } else { MathDisplay::Inline };
    let convert = || LatexToMathML::default().convert_with_local_state(tex, display).ok();
    let converted = (tex.len() <= LONGEST_FORMULA).then(convert).flatten();
    converted.map_or_else(|| format!("<code>{}</code>", escaped(tex)), |it| it.mathml)
}

pub fn escaped(text: &str) -> String {
    ammonia::clean_text(text)
}

fn from_markdown(text: &str) -> Rendered {
    let options = Options::ENABLE_TABLES | Options::ENABLE_MATH | Options::ENABLE_STRIKETHROUGH;
    let (mut events, mut rendered) =
        (Parser::new_ext(text, options).peekable(), Rendered::default());
    if events
        .next_if(|it| matches!(it, Event::Start(Tag::Heading { level: HeadingLevel::H1, .. })))
        .is_some()
    {
        let inside = events.by_ref().take_while(|it| !matches!(it, Event::End(TagEnd::Heading(_))));
        let words = inside.filter_map(|it| match it {
            Event::Text(text)
            | Event::Code(text)
            | Event::InlineMath(text)
            | Event::InlineHtml(text) => Some(text.into_string()),
            _ => None,
        });
        rendered.heading = Some(words.collect());
    }
    let events = events.map(|event| match event {
        Event::InlineMath(tex) => Event::InlineHtml(formula(&tex, false).into()),
        Event::DisplayMath(tex) => Event::InlineHtml(formula(&tex, true).into()),
        Event::Html(html) | Event::InlineHtml(html) => {
            Event::InlineHtml(with_other_tags_as_text(&html).into())
        }
        Event::Start(Tag::Strikethrough) => Event::InlineHtml("<s>".into()),
        Event::End(TagEnd::Strikethrough) => Event::InlineHtml("</s>".into()),
        event => event,
    });
    html::push_html(&mut rendered.html, events);
    rendered
}

/// Or `vector<int>` and `a<b and c>d` would lose words.
fn with_other_tags_as_text(html: &str) -> String {
    let is_tag = |after: &str| {
        let inside = after.split('>').next().unwrap_or(after).trim_matches(['/', ' ', '\n']);
        let (name, attributes) = inside.split_once(char::is_whitespace).unwrap_or((inside, "="));
        let mut known = TAGS.split_whitespace().chain(DROPPED_TAGS.split(' '));
        after.starts_with("!--")
            || (known.any(|it| it.eq_ignore_ascii_case(name)) && attributes.contains('='))
    };
    let mut pieces = html.split('<');
    let start = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(start, |all, piece| all + if is_tag(piece) { "<" } else { "&lt;" } + piece)
}

fn is_too_deep(html: &str) -> bool {
    let (mut open, mut depth) = (HashMap::<String, usize>::new(), 0);
    html.split('<').skip(1).any(|tag| {
        let inside = tag.strip_prefix('/').unwrap_or(tag);
        let name = inside
            .split(|it: char| it.is_whitespace() || "/>".contains(it))
            .next()
            .unwrap_or_default()
            .to_lowercase();
        if name.starts_with(|it: char| it.is_ascii_alphabetic())
            && UNNESTED.split(' ').all(|it| it != name)
        {
            let count = open.entry(name).or_default();
            let now = if tag.starts_with('/') { count.saturating_sub(1) } else { *count + 1 };
            depth = depth + now - std::mem::replace(count, now);
        }
        depth > DEEPEST
    })
}

fn cleaned(html: &str, picture: impl Fn(&str) -> Option<String> + Send + Sync + 'static) -> String {
    let mut cleaner = ammonia::Builder::default();
    cleaner.tags(TAGS.split_whitespace().chain(MATH_TAGS.split_whitespace()).collect());
    for tag in MATH_TAGS.split_whitespace() {
        cleaner.add_tag_attributes(tag, MATH_ATTRIBUTES.split_whitespace());
    }
    cleaner.add_clean_content_tags(["title"]).url_schemes(["http", "https", "data"].into());
    cleaner.attribute_filter(move |_, attribute, value| match attribute {
        "src" => picture(value).map(Cow::Owned),
        "href" if !value.starts_with("https://") && !value.starts_with("http://") => None,
        _ => Some(value.into()),
    });
    cleaner.clean(html).to_string()
}

/// As a URL that holds it. Only what a text names is shown, since a solution's slides may lie beside it.
fn picture(source: &str, files: &Statement) -> Option<String> {
    if source.starts_with("data:image/") {
        return Some(source.into());
    }
    let name = percent_decode_str(source.trim_start_matches("./")).decode_utf8().ok()?;
    PICTURE_TYPES.iter().find_map(|(extension, kind)| {
        // LaTeX leaves the extension out.
        let name = match Path::new(&*name).extension() {
            Some(own) => own.eq_ignore_ascii_case(extension).then(|| name.to_string())?,
            None => format!("{name}.{extension}"),
        };
        let blob = files
            .figures
            .get(Path::new(&name))
            .cloned()
            .or_else(|| files.beside(name.as_ref()).ok()?)?;
        Some(links::data(&format!("image/{kind}"), &blob.head(PICTURES.0).ok()?))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(markdown: &str) -> String {
        cleaned(&from_markdown(markdown).html, |_| None)
    }

    #[test]
    fn what_is_no_markup_stays_text() {
        assert_eq!(
            shown("vector<int>, a<b and c>d, x<sub>1</sub>"),
            "<p>vector&lt;int&gt;, a&lt;b and c&gt;d, x<sub>1</sub></p>\n"
        );
        assert_eq!(shown("<script>alert(1)</script>"), "&lt;script&gt;alert(1)&lt;/script&gt;");
        assert_eq!(shown(r"$\nosuch{<b>}$"), "<p><code>\\nosuch{&lt;b&gt;}</code></p>\n");
    }

    #[test]
    fn markup_can_neither_run_nor_load_nor_reach_out_of_its_place() {
        let html = shown(
            "<img src=\"https://example.org/a.png\" onerror=\"a()\"> [x](javascript:a()) [y](/logout)\n\n</div><div id=\"a\"><table>",
        );
        for banned in ["example.org", "onerror", "href", "id="] {
            assert!(!html.contains(banned), "{html}");
        }
        assert!(html.ends_with("<div><table></table></div>"), "{html}");
    }

    #[test]
    fn nesting_is_counted_by_each_tags_own_end() {
        assert!(
            is_too_deep(&"<div></b>".repeat(101))
                && !is_too_deep(&"<div><p><br></DIV>".repeat(1000))
        );
    }

    #[test]
    fn formulas_become_mathml() {
        assert_eq!(
            shown(r"$a_i \le 10^9$"),
            "<p><math><msub><mi>a</mi><mi>i</mi></msub><mo>≤</mo><msup><mn>10</mn><mn>9</mn></msup></math></p>\n"
        );
    }
}
