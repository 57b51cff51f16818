//! Arithmetic on a fixed run of numbers, each on its own.

/// Gives a wrapper around an array of `f32` a `map`, and the named operators both with another of
/// its kind and with one number.
macro_rules! element_wise {
    ($wrapper:ident: $($operator:ident::$method:ident),*) => {
        impl $wrapper {
            #[inline(always)]
            pub fn map(mut self, change: impl Fn(f32) -> f32) -> Self {
                for value in &mut self.0 {
                    *value = change(*value);
                }
                self
            }
        }

        $(
            impl std::ops::$operator for $wrapper {
                type Output = Self;

                #[inline(always)]
                fn $method(mut self, other: Self) -> Self {
                    for index in 0..self.0.len() {
                        self.0[index] = self.0[index].$method(other.0[index]);
                    }
                    self
                }
            }

            impl std::ops::$operator<f32> for $wrapper {
                type Output = Self;

                #[inline(always)]
                fn $method(self, other: f32) -> Self {
                    self.$method(Self([other; _]))
                }
            }
        )*
    };
}

/// Gives such a wrapper methods that apply [`super::elementary`]'s functions. Handed to `map` by
/// name, a function may be left as a call for each number, which is ten times slower.
macro_rules! elementary_methods {
    ($wrapper:ident: $($method:ident = $function:ident),*) => {
        impl $wrapper {$(
            #[inline(always)]
            pub fn $method(mut self) -> Self {
                for value in &mut self.0 {
                    *value = super::elementary::$function(*value);
                }
                self
            }
        )*}
    };
}

pub(super) use {element_wise, elementary_methods};
