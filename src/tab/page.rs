//! A page as data. `./page` declares the same shapes for TypeScript, and renders them.

use serde::Serialize;

#[derive(Clone, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(type = "never"))]
#[cfg_attr(not(test), serde(rename_all = "camelCase"))]
pub struct PageState {
    pub url: String,
    pub title: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<u16>,
    pub elements: Vec<PageElement>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lines: Option<Vec<Vec<PagePart>>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub on_hover: Vec<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub modal: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub filtered: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub more_text: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub headings_below: Vec<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub truncated: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub omitted: Option<Omitted>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub messages: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub events: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dialog: Option<Dialog>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub pending: Vec<String>,
    /// The gate adds it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tab: Option<String>,
}

impl PageState {
    /// Every text that is not our own word, as a ref or a role is. No field can be added without being sorted here.
    pub fn texts(&mut self) -> Vec<&mut String> {
        let Self {
            url,
            title,
            elements,
            lines,
            on_hover,
            headings_below,
            messages,
            events,
            dialog,
            pending,
            status: _,
            modal: _,
            filtered: _,
            more_text: _,
            truncated: _,
            omitted: _,
            tab: _,
        } = self;
        let mut texts = vec![url, title];
        texts.extend([on_hover, headings_below, messages, events, pending].into_iter().flatten());
        if let Some(Dialog { message, default_value, r#type: _ }) = dialog {
            texts.extend([message, default_value]);
        }
        for PageElement { name, value, context, options, placeholder, href, r#ref: _, role: _, states: _, size: _ } in
            elements
        {
            texts.push(name);
            texts.extend([value, context, placeholder, href].into_iter().flatten());
            texts.extend(options);
        }
        for part in lines.iter_mut().flatten().flatten() {
            match part {
                PagePart::Text(text) => texts.push(text),
                PagePart::Element { r#ref: _, bare: _, on_hover: _ } => {}
            }
        }
        texts
    }
}

#[derive(Clone, Default, Serialize)]
pub struct PageElement {
    pub r#ref: String,
    pub role: String,
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub states: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub context: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<[u32; 2]>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub options: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub placeholder: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub href: Option<String>,
}

#[derive(Clone, Serialize)]
#[serde(untagged)]
pub enum PagePart {
    Text(String),
    Element {
        r#ref: String,
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        bare: bool,
        #[serde(rename = "onHover", skip_serializing_if = "std::ops::Not::not")]
        on_hover: bool,
    },
}

#[derive(Clone, Copy, Default, Serialize)]
pub struct Omitted {
    pub above: usize,
    pub below: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Dialog {
    pub r#type: String,
    pub message: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub default_value: String,
}
