import { type CSSVariablesResolver, createTheme } from "@mantine/core";

/** What a style element needs under the page's Content Security Policy. */
export const nonce: string = document.querySelector<HTMLMetaElement>("meta[property=csp-nonce]")?.nonce ?? "";

const small = { defaultProps: { size: "xs" } };
const inputs = "TextInput PasswordInput NumberInput Textarea Select NativeSelect MultiSelect TagsInput Autocomplete InputWrapper".split(
  " ",
);

export const theme = createTheme({
  primaryColor: "indigo",
  primaryShade: 8,
  defaultRadius: "sm",
  respectReducedMotion: true,
  fontSizes: { xs: "0.8125rem", sm: "0.8125rem", md: "0.875rem", lg: "1rem", xl: "1.25rem" },
  headings: { fontWeight: "600", sizes: { h1: { fontSize: "1.25rem" }, h2: { fontSize: "0.9375rem" }, h3: { fontSize: "0.875rem" } } },
  colors: { dark: ["#e3e5e8", "#c4c8ce", "#a3a9b2", "#7b828c", "#383c44", "#2b2e35", "#22252a", "#191b1f", "#141619", "#0f1012"] },
  components: {
    ...Object.fromEntries([...inputs, "Checkbox", "Radio", "Switch", "SegmentedControl"].map((name) => [name, small])),
    Button: { defaultProps: { size: "xs", variant: "default" } },
    ActionIcon: { defaultProps: { variant: "subtle", color: "gray" } },
    Anchor: { defaultProps: { inherit: true } },
    CloseButton: { defaultProps: { "aria-label": "Close" } },
    Menu: { defaultProps: { shadow: "md", position: "bottom-end", withInitialFocusPlaceholder: false } },
    Table: { defaultProps: { verticalSpacing: 6, horizontalSpacing: "xs", fz: "sm", highlightOnHover: true } },
    Tooltip: { defaultProps: { events: { hover: true, focus: true, touch: true }, fz: "xs" } },
  },
});

/** Mantine's own quiet colours fall short of the contrast that WCAG asks for. */
export const variables: CSSVariablesResolver = () => ({
  variables: {},
  light: { "--mantine-color-dimmed": "#5c636b", "--mantine-color-placeholder": "#6c737b", "--mantine-color-error": "#c22525" },
  dark: { "--mantine-color-placeholder": "#959ca6", "--mantine-color-error": "#ff8f8f", "--mantine-color-anchor": "#9db0ff" },
});
