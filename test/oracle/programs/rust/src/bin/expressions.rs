//! Gives each text's tree as a hash, without its parentheses and trailing commas, by syn.
//! After a first `?`, it lists the calls and operations too.
use quote::ToTokens;
use serde_json::{json, Value};
use std::hash::{Hash, Hasher};
use syn::visit::{self, Visit};
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Stmt};

struct Sites<'a> {
    text: &'a str,
    lines: Vec<&'a str>,
    statement: Option<(*const Expr, Value)>,
    found: Vec<Value>,
}

impl Sites<'_> {
    fn offset(&self, at: proc_macro2::LineColumn) -> usize {
        let line = self.lines[at.line - 1];
        let column: usize = line.chars().take(at.column).map(char::len_utf8).sum();
        1 + line.as_ptr() as usize - self.text.as_ptr() as usize + column
    }

    fn span(&self, node: &impl ToTokens) -> Value {
        let tokens: Vec<_> = node.to_token_stream().into_iter().collect();
        json!({"from": self.offset(tokens[0].span().start()), "to": self.offset(tokens[tokens.len() - 1].span().end())})
    }
}

impl Visit<'_> for Sites<'_> {
    fn visit_stmt(&mut self, node: &Stmt) {
        if let Stmt::Semi(value @ (Expr::Call(_) | Expr::MethodCall(_)), _) = node {
            self.statement = Some((value, self.span(node)));
        }
        visit::visit_stmt(self, node);
    }

    fn visit_expr(&mut self, node: &Expr) {
        let mut site = match node {
            Expr::Binary(binary) => json!({"left": self.span(&binary.left)}),
            Expr::Call(call) if call.attrs.is_empty() => json!({
                "callee": self.span(&call.func),
                "arguments": call.args.iter().map(|one| self.span(one)).collect::<Vec<_>>(),
            }),
            Expr::MethodCall(call) if call.attrs.is_empty() && call.turbofish.is_none() => json!({
                "callee": {"from": self.span(&call.receiver)["from"], "to": self.offset(call.method.span().end())},
                "receiver": self.span(&call.receiver),
                "arguments": call.args.iter().map(|one| self.span(one)).collect::<Vec<_>>(),
            }),
            _ => return visit::visit_expr(self, node),
        };
        let span = self.span(node);
        site["from"] = span["from"].clone();
        site["to"] = span["to"].clone();
        if let Some((_, statement)) = self.statement.take().filter(|(value, _)| std::ptr::eq(*value, node)) {
            site["statement"] = statement;
        }
        self.found.push(site);
        visit::visit_expr(self, node);
    }
}

struct Plain;

impl VisitMut for Plain {
    /// rustc takes a block's last `name! { … }` for its value, and syn takes it for an item.
    fn visit_block_mut(&mut self, node: &mut syn::Block) {
        if let Some(Stmt::Item(syn::Item::Macro(item))) = node.stmts.last().cloned() {
            if item.ident.is_none() && item.semi_token.is_none() {
                node.stmts.pop();
                node.stmts.push(Stmt::Expr(Expr::Macro(syn::ExprMacro { attrs: item.attrs, mac: item.mac })));
            }
        }
        visit_mut::visit_block_mut(self, node);
    }

    fn visit_expr_mut(&mut self, node: &mut Expr) {
        while let Expr::Paren(group) = node {
            *node = (*group.expr).clone();
        }
        match node {
            Expr::Call(call) => call.args = std::mem::take(&mut call.args).into_iter().collect(),
            Expr::MethodCall(call) => call.args = std::mem::take(&mut call.args).into_iter().collect(),
            _ => {}
        }
        visit_mut::visit_expr_mut(self, node);
    }
}

fn describe(given: &str) -> Option<Value> {
    let text = &given[1..];
    let mut file = syn::parse_file(text).ok()?;
    let mut sites = Sites { text, lines: text.split('\n').collect(), statement: None, found: vec![] };
    if given.starts_with('?') {
        sites.visit_file(&file);
    }
    Plain.visit_file_mut(&mut file);
    let mut hasher = std::collections::hash_map::DefaultHasher::new();
    file.hash(&mut hasher);
    Some(json!({"shape": hasher.finish().to_string(), "sites": sites.found}))
}

fn main() {
    let mut input = String::new();
    std::io::Read::read_to_string(&mut std::io::stdin(), &mut input).unwrap();
    for given in input.split_terminator('\0') {
        println!("{}", describe(given).unwrap_or(Value::Null));
    }
}
