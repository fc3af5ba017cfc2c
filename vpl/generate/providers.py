"""OpenAI and Anthropic, and the servers that speak their protocols, through their SDKs.

The SDKs already retry what is worth retrying. Their timeout is for each read of each try, so it bounds neither the
retries nor a server that trickles bytes. Their asynchronous clients are used because those can be cancelled at a
deadline. No temperature is sent, as several models refuse one.
"""

import os
from abc import ABC, abstractmethod
from base64 import b64encode
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib import import_module
from types import ModuleType
from typing import Any, ClassVar, Literal
from urllib.parse import unquote, urlsplit

from msgspec import convert

from vpl.chat import Message, Reply
from vpl.errors import SetupError

# Reasoning counts against this limit, so it is far above the length of any program.
MAX_REPLY_TOKENS = 8000
TIMEOUT_SECONDS = 180.0
_CONNECT_SECONDS = 10.0

_ENDINGS: dict[str | None, Literal["cut off", "refused"]] = {
    "length": "cut off",
    "max_tokens": "cut off",
    "model_context_window_exceeded": "cut off",
    "content_filter": "refused",
    "refusal": "refused",
}


def _login(url: str) -> list[str]:
    """The secret in a URL's `user:password@`, as it is sent and as it is meant."""
    with suppress(ValueError):
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and url.isprintable():
            user, password = unquote(parts.username or ""), unquote(parts.password or "")
            return [b64encode(f"{user}:{password}".encode()).decode(), password or user] if user or password else []
    raise SetupError("the base URL must be of the form http://HOST:PORT/PATH or https://HOST/PATH")


class _Provider(ABC):
    provider: ClassVar[str]
    service: ClassVar[str]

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
        # Left to themselves, the SDKs would take an empty variable for the address.
        self._url = (base_url or self.service).rstrip("/")
        self._secrets = [secret for secret in (self._key, *_login(self._url)) if secret]

    @abstractmethod
    async def _chat(self, sdk: ModuleType, settings: dict[str, Any], messages: Sequence[Message]) -> tuple[Any, ...]:
        """The fields of a `Reply`, as the server gave them."""

    def reply(self, messages: Sequence[Message]) -> Reply:
        from anyio import fail_after
        from anyio.from_thread import start_blocking_portal

        sdk = import_module(self.provider)
        try:
            # A redirect would take the prompt to a server that the user has not named.
            transport = sdk.DefaultAsyncHttpxClient(follow_redirects=False)
        except (ImportError, ValueError, OSError) as error:
            raise SetupError(f"{self.name}: check the proxy and certificate variables: {error}") from None
        settings = {
            # Local servers need no key, but the SDKs insist on one.
            "api_key": self._key or "none",
            "base_url": self._url,
            "timeout": sdk.Timeout(None, connect=_CONNECT_SECONDS),
            "http_client": transport,
        }

        async def chat() -> Reply:
            async with transport:
                with fail_after(TIMEOUT_SECONDS):
                    # The SDKs do not check a response's types.
                    return convert(await self._chat(sdk, settings, messages), Reply)

        # The loop has a thread of its own, as the caller may be inside one already, such as a notebook's.
        with self._explained(sdk), start_blocking_portal() as portal:
            return portal.call(chat)

    @contextmanager
    def _explained(self, sdk: ModuleType) -> Iterator[None]:
        try:
            yield
        except sdk.APIStatusError as error:
            causes = {
                **dict.fromkeys(range(300, 400), "the server redirects. Give the final address as the base URL"),
                401: f"the key was refused. Check {self._variable}",
                403: "the key may not use this model",
                404: "the server has no such model. Check its name, and the base URL",
                429: "the rate limit or quota is used up. Try again later",
            }
            # A server's words on a refused key quote part of it.
            said = f". The server said: {self._words(error.body)}" if error.body and error.status_code != 401 else ""
            raise SetupError(
                f"{self.name}: {causes.get(error.status_code, 'the request failed')} (HTTP {error.status_code}){said}"
            ) from None
        except TimeoutError:
            raise SetupError(
                f"{self.name}: the server gave no reply within {TIMEOUT_SECONDS:.0f} seconds. It may be overloaded"
            ) from None
        except sdk.APIConnectionError:
            raise SetupError(f"{self.name}: cannot reach the server. Check the network, and the base URL") from None
        except UnicodeEncodeError:
            raise SetupError(f"{self.name}: the request holds characters that cannot be sent") from None
        except (sdk.APIError, AttributeError, TypeError, ValueError, LookupError):
            raise SetupError(f"{self.name}: the server's response is not a chat reply. Check the base URL") from None

    def _words(self, body: object) -> str:
        for field in ("error", "message"):
            body = body.get(field, body) if isinstance(body, dict) else body
        text = str(body)
        for secret in sorted(self._secrets, key=len, reverse=True):
            text = text.replace(secret, "<key>")
        return " ".join(text.split())[:300]


class OpenAI(_Provider):
    provider, service = "openai", "https://api.openai.com/v1"

    async def _chat(self, sdk: ModuleType, settings: dict[str, Any], messages: Sequence[Message]) -> tuple[Any, ...]:
        response = await sdk.AsyncOpenAI(**settings).chat.completions.create(
            model=self._model,
            messages=[message.to_json() for message in messages],
            # No limit suits every other server: vLLM refuses one beyond its context, and Ollama ignores this field.
            max_completion_tokens=MAX_REPLY_TOKENS if self._url == self.service else sdk.omit,
        )
        choice, usage = response.choices[0], response.usage
        ending = _ENDINGS.get("refusal" if choice.message.refusal else choice.finish_reason, "done")
        tokens = (usage.prompt_tokens or 0, usage.completion_tokens or 0) if usage else (0, 0)
        return choice.message.content or "", *tokens, ending


class Anthropic(_Provider):
    provider, service = "anthropic", "https://api.anthropic.com"

    async def _chat(self, sdk: ModuleType, settings: dict[str, Any], messages: Sequence[Message]) -> tuple[Any, ...]:
        response = await sdk.AsyncAnthropic(**settings).messages.create(
            model=self._model,
            system="\n\n".join(message.content for message in messages if message.role == "system") or sdk.omit,
            # The API refuses an empty turn, which is what a repair quotes after a reply with no program in it.
            messages=[message.to_json() for message in messages if message.role != "system" and message.content],
            max_tokens=MAX_REPLY_TOKENS,
        )
        text, usage = "".join(block.text for block in response.content if block.type == "text"), response.usage
        tokens = (usage.input_tokens or 0, usage.output_tokens or 0) if usage else (0, 0)
        return text, *tokens, _ENDINGS.get(response.stop_reason, "done")


PROVIDERS: dict[str, type[OpenAI | Anthropic]] = {"openai": OpenAI, "anthropic": Anthropic}
