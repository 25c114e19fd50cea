//! What a person at the panel is shown in place of the browser's own pop-ups.

shapes! {
    /// `type` is the field's.
    Picker { r#type: String, value: String, min: String, max: String, options: Vec<PickerOption> }
    PickerOption { label: String, group: String, disabled: bool, hidden: bool }
}
