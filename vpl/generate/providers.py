"""OpenAI and Anthropic, and the servers that speak their protocols, through their SDKs.

The SDKs already retry what is worth retrying. No temperature is sent, as several models refuse one.
"""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from types import ModuleType
from typing import Any, ClassVar, Literal

from vpl.chat import Message, Reply
from vpl.errors import SetupError

# Reasoning counts against this limit, so it is far above the length of any program.
MAX_REPLY_TOKENS = 8000
TIMEOUT_SECONDS = 180.0

_ENDINGS: dict[str | None, Literal["cut off", "refused"]] = {
    "length": "cut off",
    "max_tokens": "cut off",
    "model_context_window_exceeded": "cut off",
    "content_filter": "refused",
    "refusal": "refused",
}


class _Provider:
    provider: ClassVar[str]

    def __init__(self, model: str, base_url: str | None) -> None:
        self.name, self._model = f"{self.provider}:{model}", model
        self._variable = f"{self.provider.upper()}_API_KEY"
        base_url = base_url or os.environ.get(f"{self.provider.upper()}_BASE_URL")
        self.identity = f"{self.name} {base_url or ''}"
        self._key = os.environ.get(self._variable, "").strip()
        if not self._key and not base_url:
            raise SetupError(
                f"{self.name} needs a key: set {self._variable}, or give a server of your own with --base-url"
            )
        if not (self._key.isascii() and self._key.isprintable()):
            raise SetupError(f"{self._variable} holds characters that no key has")
        if base_url and not base_url.startswith(("http://", "https://")):
            raise SetupError("the base URL must start with http:// or https://")
        # Local servers need no key, but the SDKs insist on one.
        self._settings: dict[str, Any] = {
            "api_key": self._key or "none",
            "base_url": base_url or None,
            "timeout": TIMEOUT_SECONDS,
        }

    @contextmanager
    def _explained(self, sdk: ModuleType) -> Iterator[None]:
        try:
            yield
        except sdk.APIStatusError as error:
            causes = {
                401: f"the key was refused. Check {self._variable}",
                403: "the key may not use this model",
                404: "the server has no such model. Check its name, and the base URL",
                429: "the rate limit or quota is used up. Try again later",
            }
            # A server's words on a refused key quote part of it.
            said = "" if error.status_code == 401 else f". The server said: {self._redact(error.message)}"
            raise SetupError(
                f"{self.name}: {causes.get(error.status_code, 'the request failed')} (HTTP {error.status_code}){said}"
            ) from None
        except sdk.APITimeoutError:
            raise SetupError(f"{self.name}: the server gave no reply within {TIMEOUT_SECONDS:.0f} seconds") from None
        except sdk.APIConnectionError:
            raise SetupError(f"{self.name}: cannot reach the server. Check the network, and the base URL") from None
        except (sdk.APIError, AttributeError, TypeError, ValueError, IndexError):
            raise SetupError(f"{self.name}: the server's response is not a chat reply. Check the base URL") from None

    def _redact(self, text: str) -> str:
        return " ".join((text.replace(self._key, "<key>") if self._key else text).split())[:300]


class OpenAI(_Provider):
    provider = "openai"

    def reply(self, messages: Sequence[Message]) -> Reply:
        import openai

        turns: Any = [message.to_json() for message in messages]
        with self._explained(openai), openai.OpenAI(**self._settings) as client:
            response = client.chat.completions.create(
                model=self._model, messages=turns, max_completion_tokens=MAX_REPLY_TOKENS
            )
            choice, usage = response.choices[0], response.usage
            ending = _ENDINGS.get("refusal" if choice.message.refusal else choice.finish_reason)
            tokens = (usage.prompt_tokens or 0, usage.completion_tokens or 0) if usage else (0, 0)
            return Reply(choice.message.content or "", *tokens, ending or "done")


class Anthropic(_Provider):
    provider = "anthropic"

    def reply(self, messages: Sequence[Message]) -> Reply:
        import anthropic

        system = "\n\n".join(message.content for message in messages if message.role == "system")
        turns: Any = [message.to_json() for message in messages if message.role != "system"]
        with self._explained(anthropic), anthropic.Anthropic(**self._settings) as client:
            response = client.messages.create(
                model=self._model, system=system, messages=turns, max_tokens=MAX_REPLY_TOKENS
            )
            text = "".join(block.text for block in response.content if block.type == "text")
            return Reply(
                text,
                response.usage.input_tokens,
                response.usage.output_tokens,
                _ENDINGS.get(response.stop_reason) or "done",
            )


PROVIDERS: dict[str, type[OpenAI | Anthropic]] = {"openai": OpenAI, "anthropic": Anthropic}
