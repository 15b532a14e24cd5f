//! Lists the declarations of each text, by syn. To it a doc comment is an attribute, and so part of the span.
use quote::ToTokens;
use serde_json::{json, Value};
use syn::visit::{self, Visit};

struct Found<'a> {
    text: &'a str,
    lines: Vec<&'a str>,
    declarations: Vec<Value>,
}

impl Found<'_> {
    fn offset(&self, at: proc_macro2::LineColumn) -> usize {
        let line = self.lines[at.line - 1];
        let column: usize = line.chars().take(at.column).map(char::len_utf8).sum();
        line.as_ptr() as usize - self.text.as_ptr() as usize + column
    }

    fn add(&mut self, name: impl ToString, node: &impl ToTokens) {
        let tokens: Vec<_> = node.to_token_stream().into_iter().collect();
        let from = self.offset(tokens[0].span().start());
        let to = self.offset(tokens[tokens.len() - 1].span().end());
        self.declarations.push(json!({"name": name.to_string(), "from": from, "to": to, "doc": ""}));
    }
}

macro_rules! declarations {
    ($($method:ident $kind:ident $($name:ident).+;)*) => {$(
        fn $method(&mut self, node: &syn::$kind) {
            self.add(&node.$($name).+, node);
            visit::$method(self, node);
        }
    )*};
}

impl Visit<'_> for Found<'_> {
    declarations! {
        visit_item_fn ItemFn sig.ident;
        visit_item_struct ItemStruct ident;
        visit_item_union ItemUnion ident;
        visit_item_enum ItemEnum ident;
        visit_item_trait ItemTrait ident;
        visit_item_mod ItemMod ident;
        visit_item_type ItemType ident;
        visit_item_const ItemConst ident;
        visit_item_static ItemStatic ident;
        visit_variant Variant ident;
        visit_impl_item_method ImplItemMethod sig.ident;
        visit_impl_item_const ImplItemConst ident;
        visit_impl_item_type ImplItemType ident;
        visit_trait_item_method TraitItemMethod sig.ident;
        visit_trait_item_const TraitItemConst ident;
        visit_trait_item_type TraitItemType ident;
        visit_foreign_item_fn ForeignItemFn sig.ident;
    }

    fn visit_item_impl(&mut self, node: &syn::ItemImpl) {
        self.add("impl", node);
        visit::visit_item_impl(self, node);
    }

    fn visit_item_macro(&mut self, node: &syn::ItemMacro) {
        if let Some(name) = &node.ident {
            self.add(name, node);
        }
    }

    fn visit_field(&mut self, node: &syn::Field) {
        if let Some(name) = &node.ident {
            self.add(name, node);
        }
    }
}

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    for text in input.split_terminator('\0') {
        let declarations = syn::parse_str::<syn::File>(text).ok().map(|file| {
            let mut found = Found { text, lines: text.split('\n').collect(), declarations: vec![] };
            found.visit_file(&file);
            found.declarations
        });
        println!("{}", json!(declarations));
    }
}
