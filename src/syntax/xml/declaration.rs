//! The `<?xml ... ?>` line, of which roxmltree checks less than Hadoop's parser does.

use encoding_rs::Encoding;

/// The declaration that a text starts with, however it is misspelt.
pub fn find(text: &str) -> Option<&str> {
    let (opening, rest) = text.split_at_checked("<?xml".len())?;
    let is_declaration =
        opening.eq_ignore_ascii_case("<?xml") && rest.starts_with(|next: char| next.is_whitespace() || next == '?');
    text.split_inclusive('>').next().filter(|_| is_declaration)
}

/// True if Hadoop takes it.
pub fn is_valid(declaration: &str) -> bool {
    // What it holds is written as attributes are.
    let Some(inside) = declaration.strip_prefix("<?xml").and_then(|rest| rest.strip_suffix("?>")) else { return false };
    let as_element = format!("<declaration{inside}/>");
    let Ok(document) = roxmltree::Document::parse(&as_element) else { return false };
    let mut fields = document.root_element().attributes().map(|field| (field.name(), field.value())).peekable();
    let has_version = matches!(fields.next(), Some(("version", "1.0" | "1.1")));
    fields.next_if(|&(name, value)| name == "encoding" && is_encoding(value));
    fields.next_if(|field| matches!(field, ("standalone", "yes" | "no")));
    has_version && fields.next().is_none()
}

/// The encoding that a well-formed document declares: as it is written, and in lower case with no separators.
pub fn encoding(text: &str) -> Option<(&str, String)> {
    let name = find(text)?.split_once("encoding")?.1.split(['"', '\'']).nth(1)?;
    Some((name, joined(name)))
}

/// Separators do not matter in the usual names of encodings.
fn joined(name: &str) -> String {
    name.to_ascii_lowercase().replace(['-', '_', ' '], "")
}

/// Java knows the web's encodings, and some families of its own.
fn is_encoding(name: &str) -> bool {
    let joined = joined(name);
    [name, &joined].iter().any(|label| Encoding::for_label(label.as_bytes()).is_some())
        || ["cp", "ibm", "ms", "euc", "utf16", "utf32", "usascii"].iter().any(|family| joined.starts_with(family))
}
