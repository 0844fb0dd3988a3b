//! The comparisons and operations of the depth and stencil tests. The capture layer includes this
//! file too.

use super::choice;

choice! {
    /// The incoming value is on the left: `less` passes if it is less than the stored one.
    Compare {
        Never = "never": "Nothing passes.",
        Less = "less": "Passes where the new value is less than the stored one.",
        Equal = "equal": "Passes where the two values are equal.",
        LessEqual = "less-equal": "Passes where the new value is at most the stored one.",
        Greater = "greater": "Passes where the new value is greater than the stored one.",
        NotEqual = "not-equal": "Passes where the two values differ.",
        GreaterEqual = "greater-equal": "Passes where the new value is at least the stored one.",
        Always = "always": "Everything passes.",
    }
}

choice! {
    StencilOp {
        Keep = "keep": "Leaves the stored value.",
        Zero = "zero": "Stores 0.",
        Replace = "replace": "Stores the reference: the only operation that uses an exported value.",
        Increment = "increment": "Adds 1, up to 255.",
        IncrementWrap = "increment-wrap": "Adds 1; 255 becomes 0.",
        Decrement = "decrement": "Subtracts 1, down to 0.",
        DecrementWrap = "decrement-wrap": "Subtracts 1; 0 becomes 255.",
        Invert = "invert": "Flips every bit.",
    }
}
