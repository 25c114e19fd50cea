//! The devices that `emulate` knows by name.

use crate::error::{Error, Result};

pub struct Device {
    names: &'static [&'static str],
    pub size: (u32, u32),
    pub pixel_ratio: f64,
    pub platform: &'static str,
    pub user_agent: &'static str,
}

const IPHONE: Device = Device {
    names: &["iPhone", "iPhone 15", "iPhone 16", "phone"],
    size: (393, 852),
    pixel_ratio: 3.0,
    platform: "iOS",
    user_agent: "Mozilla/5.0 (iPhone; CPU iPhone OS 18_6 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) \
                 Version/18.6 Mobile/15E148 Safari/604.1",
};

const DEVICES: &[Device] = &[
    IPHONE,
    Device { names: &["iPhone 13", "iPhone 14"], size: (390, 844), ..IPHONE },
    Device { names: &["iPhone SE"], size: (375, 667), pixel_ratio: 2.0, ..IPHONE },
    Device {
        names: &["Pixel", "Pixel 7", "Pixel 8", "Android"],
        size: (412, 915),
        pixel_ratio: 2.625,
        platform: "Android",
        user_agent: "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/150.0.0.0 \
                     Mobile Safari/537.36",
    },
    Device {
        names: &["iPad", "tablet"],
        size: (820, 1180),
        pixel_ratio: 2.0,
        platform: "iOS",
        user_agent: "Mozilla/5.0 (iPad; CPU OS 18_6 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) \
                     Version/18.6 Mobile/15E148 Safari/604.1",
    },
];

/// In any case, and however it is spaced. `desktop` is the browser as it is.
pub fn named(wanted: &str) -> Result<Option<&'static Device>> {
    let letters = |name: &str| name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let found = DEVICES.iter().find(|device| device.names.iter().any(|name| letters(name) == letters(wanted)));
    if found.is_some() || letters(wanted) == "desktop" {
        return Ok(found);
    }
    let names: Vec<_> = DEVICES.iter().flat_map(|device| device.names).copied().collect();
    Err(Error::invalid(format!("There is no device {wanted:?}."), format!("Use desktop, {}.", names.join(", "))))
}
