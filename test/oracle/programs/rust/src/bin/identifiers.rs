//! Lists the identifiers of each text, by proc-macro2's lexer. Those in macros count, and keywords do not.
//! So does each `{name}` in a string that is an argument of a formatting macro of std, log or anyhow.
use proc_macro2::{TokenStream, TokenTree};
use std::io::Read;

/// Keywords that syn takes for identifiers.
const KEYWORDS: &str = "async await dyn macro_rules";
const FORMATTING: &str = "format format_args print println eprint eprintln write writeln panic todo unreachable \
    unimplemented assert assert_eq assert_ne debug_assert debug_assert_eq debug_assert_ne \
    trace debug info warn error anyhow bail ensure";

fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|each| each == word)
}

fn captured(literal: &str, names: &mut Vec<String>) {
    for hole in literal.replace("{{", "").split('{').skip(1) {
        let (name, format) = hole
            .split('}')
            .next()
            .map(|all| all.split_once(':').unwrap_or((all, "")))
            .unwrap();
        let widths = format.split_inclusive('$').filter_map(|part| part.strip_suffix('$'));
        let widths = widths.filter_map(|part| part.rsplit(|c: char| !c.is_alphanumeric() && c != '_').next());
        let written = std::iter::once(name).chain(widths);
        names.extend(
            written
                .filter(|word| syn::parse_str::<syn::Ident>(word).is_ok())
                .map(String::from),
        );
    }
}

fn collect(tokens: TokenStream, formats: bool, lines: &[&str], names: &mut Vec<String>) {
    let tokens: Vec<_> = tokens.into_iter().collect();
    let before = |i: usize, back: usize| match i.checked_sub(back).map(|at| &tokens[at]) {
        Some(TokenTree::Group(_)) | None => String::new(),
        Some(token) => token.to_string(),
    };
    for (i, token) in tokens.iter().enumerate() {
        match token {
            TokenTree::Group(group) => {
                let formats = before(i, 1) == "!" && is_in(FORMATTING, &before(i, 2));
                collect(group.stream(), formats, lines, names)
            }
            TokenTree::Literal(literal) if formats => captured(&literal.to_string(), names),
            TokenTree::Ident(word) => {
                let name = word.to_string();
                let at = word.span().start();
                // A doc comment is lexed as `#[doc = "…"]`, which the text does not hold.
                let is_written = lines[at.line - 1].chars().nth(at.column) != Some('/');
                let is_fragment = before(i, 3) == "$"
                    && before(i, 1) == ":"
                    && is_in(
                        "block expr ident item lifetime literal meta pat path stmt tt ty vis",
                        &name,
                    );
                if is_written && !is_fragment && !is_in(KEYWORDS, &name) && syn::parse_str::<syn::Ident>(&name).is_ok()
                {
                    names.push(name.trim_start_matches("r#").to_string());
                }
            }
            _ => {}
        }
    }
}

fn main() {
    let mut input = String::new();
    std::io::stdin().read_to_string(&mut input).unwrap();
    for text in input.split_terminator('\0') {
        let names = text.parse::<TokenStream>().ok().map(|tokens| {
            let mut names = Vec::new();
            collect(tokens, false, &text.split('\n').collect::<Vec<_>>(), &mut names);
            names
        });
        println!("{}", serde_json::json!(names));
    }
}
