//! What crosses between Rust and a document. No field has a default, so one that the page leaves out is an error.

macro_rules! shapes {
    ($($(#[$about:meta])* $name:ident { $($(#[$detail:meta])* $field:ident: $type:ty),* $(,)? })*) => {$(
        $(#[$about])*
        #[derive(Clone, serde::Deserialize, serde::Serialize)]
        #[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields = nullable))]
        #[serde(rename_all = "camelCase")]
        pub struct $name { $($(#[$detail])* pub $field: $type),* }
    )*};
}

/// Enums whose variants are plain words.
macro_rules! words {
    ($($(#[$about:meta])* $name:ident { $($(#[$detail:meta])* $variant:ident),* $(,)? })*) => {$(
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize, serde::Serialize)]
        #[cfg_attr(test, derive(ts_rs::TS))]
        #[serde(rename_all = "camelCase")]
        pub enum $name { $($(#[$detail])* $variant),* }
    )*};
}

mod act;
mod capture;
mod person;
mod read;
mod settle;

pub use act::*;
pub use capture::*;
pub use person::*;
pub use read::*;
pub use settle::*;
